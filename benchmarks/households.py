"""The generator's households beside the surveys, as a table."""

import numpy as np

import panchayat

VILLAGES = 500
HCES, NABARD, ASSUMED = "HCES", "NABARD", "Assumed"


def table() -> str:
    env = panchayat.make("hard")
    families = [
        family
        for seed in range(VILLAGES)
        for family in env.reset(seed=seed).model_dump()["families"]
    ]
    column = {name: np.array([family[name] for family in families]) for name in families[0]}
    size, land, debt = column["dependents"], column["land_acres"], column["debt_amount"]
    income, card = column["monthly_income"], column["current_ration_card"]
    oversampled = "Raised, so that {} have more candidates than places"
    rows = [
        ("Mean family size", f"{size.mean():.2f}", "3.58", HCES, ""),
        ("One person", f"{np.mean(size == 1):.1%}", "12.0%", HCES, ""),
        ("Six people or more", f"{np.mean(size >= 6):.1%}", "11.9%", HCES, ""),
        ("Landless", f"{np.mean(land == 0):.1%}", "33.3%", HCES, ""),
        ("Median acres, of those with land", f"{np.median(land[land > 0]):.1f}", "2.0", HCES, ""),
        ("Mean acres, of those with land", f"{land[land > 0].mean():.2f}", "2.67", HCES, ""),
        (
            *("Five acres or more", f"{np.mean(land >= 5):.1%}", "9.5%", HCES),
            "Not deliberate: land follows the survey's percentiles, and falls short here",
        ),
        ("Mean monthly income, ₹", f"{income.mean():,.0f}", "12,065", NABARD, ""),
        ("In debt", f"{np.mean(debt > 0):.1%}", "92%", NABARD, ""),
        ("Mean debt, ₹", f"{debt.mean():,.0f}", "129,599", NABARD, ""),
        (
            *("No house", f"{np.mean(~column['has_house']):.1%}", "2.5% (kutcha)", HCES),
            oversampled.format("houses") + ". Includes frauds who hide a house",
        ),
        (
            *("No ration card", f"{np.mean(card == 'none'):.1%}", "4.2%", HCES),
            oversampled.format("upgrades"),
        ),
        (
            *("Highest card (`pink`)", f"{np.mean(card == 'pink'):.1%}", "0.8% (Antyodaya)", HCES),
            "The ladder of cards is our own",
        ),
        ("Widow as head", f"{column['is_widow_headed'].mean():.1%}", "13%", ASSUMED, ""),
        ("Elderly head", f"{column['is_elderly_headed'].mean():.1%}", "27%", ASSUMED, ""),
        ("A sick member", f"{column['has_sick_member'].mean():.1%}", "18%", ASSUMED, ""),
    ]
    heading = ("Trait", "Generated", "Survey", "Source", "Why it differs")
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


if __name__ == "__main__":
    print(table())
