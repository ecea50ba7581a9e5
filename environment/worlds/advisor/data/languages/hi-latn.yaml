# Hindi as it is typed on a phone, in Latin letters and with English words. en.yaml explains
# this file. In `karta|karti` a man says the first, a woman the second.
# Written and checked by models; no native speaker has reviewed it.
format: 1
name: Hindi, in Latin letters
stop: "."
joins: [", aur "]
last_in_list: " aur "

measures:
  rupees: {any: <n> rupaye}
  thousand: {1.5: dedh hazaar, 2.5: dhai hazaar, half: saadhe <n> hazaar, any: <n> hazaar}
  lakh: {1: ek lakh, 1.5: dedh lakh, 2.5: dhai lakh, half: saadhe <n> lakh, any: <n> lakh}
  lakh_and: {1: ek lakh, any: <n> lakh}
  acres: {0.5: aadha acre, 1.5: dedh acre, 2.5: dhai acre, half: saadhe <n> acre, any: <n> acre}
  hectares: {0.5: aadha hectare, 1.5: dedh hectare, any: <n> hectare}
  guntas: {any: <n> guntha}
  daughter: {0: ek doodh peeti beti, any: <n> saal ki ek beti}
daily: mahine mein <days> din kaam karke roz ke <rupees>

glossary:
  "yes": [haan, han, haa, ha, ji haan, haan ji, hai]
  "no": [nahi, nahin, nhi, naa, ji nahi, nahi ji, nahi hai]
  none: [koi nahi, kuch nahi]
  thousand: [hazaar, hazar, hajar]
  rupees: [rupaye, rupay, rupaiye]
  years: [saal]
  rooms: [kamra, kamre]
  female: [mahila, aurat]
  male: [purush, aadmi]
  rural: [gaon, gaanv]
  urban: [shehar, shahar]
  kutcha: [kaccha, kachcha]
  pucca: [pakka]
  farmer: [kisan]

# Further words that a typed amount may hold.
numbers:
  1: [ek]
  2: [do]
  3: [teen]
  4: [char, chaar]
  5: [paanch, panch]
  6: [chhe, chhah]
  7: [saat]
  8: [aath]
  9: [nau]
  10: [das]
  15: [pandrah]
  20: [bees]
  30: [tees]
  40: [chalis, chaalis]
  50: [pachas, pachaas]
  70: [sattar]
  80: [assi]
  90: [nabbe]
  1.5: [dedh, derh]
  2.5: [dhai, dhaai]
  half: [aadha, adha]
  sadhe: [saadhe, sade]
  sava: [sawa]
  hundred: [sau]
  thousand: [hajaar]
  lakh: [laakh]
  crore: [karod]
  rupees: [rupaya, rupye]
  "": [aur]

words:
  carpenter: carpenter ka kaam
  boat_maker: naav banane ka kaam
  armourer: talwar-dhaal jaise hathiyar banane ka kaam
  blacksmith: lohar ka kaam
  toolkit_maker: hathode-auzaar banane ka kaam
  locksmith: taala-chaabi banane ka kaam
  goldsmith: sunar ka kaam
  potter: mitti ke bartan banane ka kaam
  sculptor: murti banane ka kaam
  cobbler: joote-chappal seene ka kaam
  mason: raj mistri ka kaam
  basket_maker: tokri bunne ka kaam
  toy_maker: khilone banane ka kaam
  barber: baal kaatne ka kaam
  garland_maker: phoolon ki mala banane ka kaam
  washerman: dhobi ka kaam
  tailor: tailor ka kaam
  fishing_net_maker: machhli ka jaal bunne ka kaam
  handloom_weaver: handloom par bunai ka kaam
  block_printer: block printing ka kaam
  bangle_maker: chudiyan banane ka kaam
  PM_KISAN: PM Kisan Samman Nidhi
  MGNREGA: NREGA
  IGNOAPS: Indira Gandhi old age pension
  IGNWPS: Indira Gandhi vidhwa pension
  IGNDPS: Indira Gandhi divyang pension
  PMJJBY: PM Jeevan Jyoti Bima
  PMSBY: PM Suraksha Bima
  SUKANYA_SAMRIDDHI: beti ke liye Sukanya Samriddhi
  aadhaar: apna Aadhaar card
  family_aadhaar: poori family ke Aadhaar ki copy
  photo: passport size photo
  linked_mobile: Aadhaar se link mobile number
  address_proof: address proof
  age_proof: age proof
  bank_passbook: bank ki passbook
  land_record: zameen ki khatauni
  death_certificate: guzre hue family member ka death certificate
  mcp_card: jachcha-bachcha card
  daughter_birth_certificate: beti ka birth certificate
  exam_certificates: exam ke certificate
  business_proof: business ka proof

names:
  - female: [Anitha, Bhagya, Jyothi, Kamala, Kavitha, Lakshmi, Manjula, Padma]
    male: [Anjaiah, Balraj, Chandu, Gopal, Krishna, Lingam, Mahesh, Mallesh]
  - female: [Radha, Renuka, Saritha, Shantha, Sujatha, Swaroopa, Vijaya, Yellamma]
    male: [Nagaraju, Narsimha, Ramulu, Ravi, Shankar, Srinivas, Venkatesh, Yadagiri]
  - female: [Ayesha, Fatima, Haseena, Nasreen, Salma, Shabana]
    male: [Akbar, Imran, Kareem, Rafiq, Saleem, Yakub]
    unless: social_category is SC

asides:
  own_opening:
    - Namaste ji
    - Namaste sir, mujhe isi counter par aane ko bola tha
    - Subah nau baje se line mein khada|khadi hoon, please meri baat sun lijiye
    - Bus stand par kisi ne bataya ki hum jaison ke liye sarkari schemes hain
    - Doosri baar aaya|aayi hoon, last week office band mila tha
    - Ye form-vorm mujhe samajh nahi aate, aapko sab bata deta|deti hoon
    - Hello sir, schemes ke baare mein poochna tha
  closing:
    - ab aap hi bataiye main kis-kis scheme mein apply kar sakta|sakti hoon
    - kaun se documents laane hain bata dijiye, taaki baar-baar chakkar na lage
    - jo bhi mil sake, dilwa dijiye
    - bas ji, itna hi yaad aa raha hai
    - jo mera haq banta hai, wahi chahiye
  correction:
    - Sorry, ek cheez galat bata di
    - Ek minute, pehle batayi ek baat correct kar lijiye
    - Arre, pehle galti ho gayi thi
  relative:
    - mere cousin Hyderabad mein alag rehte hain, wo income tax bharte hain
    - mere bade bhai apni family ke saath alag rehte hain, unke paas 6 acre sinchai wali zameen hai
    - meri didi ki shaadi doosre district mein hui thi, ab wo vidhwa hain
    - mere mausere bhai ka ghar alag hai, unko 90 percent disability hai
    - padosiyon ki beti abhi chaar saal ki hui hai, kabhi-kabhi use main hi sambhalta|sambhalti hoon
    - mere mamere bhai doosre mandal mein sarkari teacher hain, unka apna makaan hai
    - meri behen ki family kahin aur rehti hai, unka naam BPL list se kat gaya
    - mere cousin alag rehte hain, unke paas apna tractor hai
    - mere bhaiya ne alag ghar basa liya hai, wo mahine ke 40 hazaar kamate hain

facts:
  gender:
    female:
      - mera naam <name> hai, <father> ji ki beti hoon
      - main <name> hoon, <father> ji ki beti
      - main <father> ji ki beti <name> hoon
    male:
      - mera naam <name> hai, <father> ji ka beta hoon
      - main <name> hoon, <father> ji ka beta
      - main <father> ji ka beta <name> hoon
  age:
    any:
      - meri age <count> saal hai
      - main <count> saal ka|ki hoon
      - mera janam <year> mein hua tha
      - mera birth year <year> hai
      - is saal main poore <count> ka|ki ho gaya|gayi
  area:
    rural: [hum gaon mein rehte hain, hamara area gram panchayat mein aata hai, hum log dehaat mein rehte hain]
    urban: [hum shehar mein rehte hain, hamara mohalla municipality mein aata hai, hum log city mein rehte hain]
  social_category:
    SC: [hum SC category se hain, hamari caste SC mein aati hai, main Scheduled Caste mein aata|aati hoon]
    ST: [hum ST category se hain, hamara samaj ST mein aata hai, main Scheduled Tribe mein aata|aati hoon]
    OBC: [hum OBC category se hain, hamari caste OBC mein aati hai, main Backward Class mein aata|aati hoon]
    other: [hum general category se hain, hamari caste general mein aati hai, main open category mein aata|aati hoon]
  is_widow:
    true:
      - main vidhwa hoon
      - mere pati guzar gaye, maine doosri shaadi nahi ki
      - husband ki death ke baad maine phir shaadi nahi ki
    false: [vidhwa wali baat mujh par laagu nahi hoti]
  disability_pct:
    0: [mujhe koi disability nahi hai]
    any:
      - mujhe <count> percent disability hai
      - medical board ne meri disability <count>% batayi hai
      - doctors ke hisaab se main <count> percent divyang hoon
  occupation:
    farmer:
      - main apni family ki zameen par kheti karta|karti hoon
      - main kisan hoon, khet hamara apna hai
      - main apne hi khet mein fasal ugata|ugati hoon
    tenant_farmer:
      - main zameen lease par lekar kheti karta|karti hoon
      - main batai par kheti karta|karti hoon
      - main doosre ka khet kiraye par lekar kapas ugata|ugati hoon
    farm_labourer:
      - main doosron ke kheton mein mazdoori karta|karti hoon
      - main khet mazdoor hoon
      - jo kisan bula le, uske yahan dihadi par nirai-katai karta|karti hoon
    street_vendor:
      - main town ke market mein thele par sabzi bechta|bechti hoon
      - main road side rehdi lagata|lagati hoon
      - main town ke bus stand ke paas footpath par phal bechta|bechti hoon
    artisan:
      - main karigar hoon, apna khud ka kaam hai
      - main apni khandani karigari karta|karti hoon, kisi ki naukri nahi
      - meri rozi-roti apni karigari se chalti hai
    micro_business:
      - main chhoti si kirana shop chalata|chalati hoon
      - meri apni chhoti si aata chakki hai
      - meri mobile repair ki chhoti dukaan hai
    other_informal:
      - main construction site par bojh uthane ki dihadi karta|karti hoon
      - main logon ke gharon mein jhaadu-pochha karta|karti hoon
      - jo chhota-mota kaam mil jaye, wahi kar leta|leti hoon
    private_salaried:
      - main ek private company mein job karta|karti hoon
      - ek private factory mein meri salary wali naukri hai
      - main ek private hospital mein fixed salary par kaam karta|karti hoon
    government: [main government employee hoon, meri permanent sarkari naukri hai, main government job karta|karti hoon]
    student: [main abhi padhai kar raha|rahi hoon, main full-time student hoon, mera kaam abhi bas padhai karna hai]
    none: [mera koi kaam-dhandha nahi hai, main kamai wala koi kaam nahi karta|karti, abhi mere paas koi job ya kaam nahi hai]
  artisan_trade:
    none: [main koi karigari nahi karta|karti]
    any: [main <trade> karta|karti hoon, mera <trade> hai, kaafi time se <trade> kar raha|rahi hoon]
  post_matric_student:
    true:
      - 10th pass karke ab ek recognised college mein padhta|padhti hoon
      - 10th ke baad ab recognised diploma course kar raha|rahi hoon
      - 10th ke baad government college mein admission liya tha, abhi wahin hoon
    false: [main 10th se aage ka koi course nahi kar raha|rahi hoon]
  has_vending_proof:
    true:
      - municipality ki vendor list mein mera naam hai
      - town ke vendor survey mein mera naam chadha hai
      - town vending committee se mujhe manyata mili hui hai
    false:
      - kisi municipality ki vendor list mein mera naam nahi hai
      - kisi vendor survey mein mera naam nahi chadha
      - kisi town vending committee se mujhe manyata nahi mili hai
  wants_manual_work:
    true:
      - mitti khodne-uthane ka sarkari kaam mile to main khushi se karunga|karungi
      - government ki taraf se mazdoori ka kaam ho to mujhe chahiye
      - sarkari site par labour ka kaam karne ko main ready hoon
    false:
      - mujhe sarkari kaamon mein mazdoori nahi karni
      - sarkari site par mitti khodne main nahi jaunga|jaungi
      - kisi scheme mein labour ka kaam mujhe nahi chahiye
  social_security:
    empty: ["main EPFO, ESIC ya NPS kisi mein nahi hoon"]
    any: [main <funds> ka|ki member hoon, <funds> mein mera paisa jaata hai, mere naam se <funds> mein paisa jama hota hai]
  monthly_income:
    0: [meri apni koi income nahi hai, main khud kuch nahi kamata|kamati, meri khud ki kamai zero hai]
    any:
      - main mahine ke <rupees> kamata|kamati hoon
      - meri apni monthly income <rupees> hai
      - main <daily> kamata|kamati hoon
      - mujhe apne kaam se mahine mein <round_sum> mil jaate hain
      - mahine bhar mein mere haath mein <rupees> aate hain
    any if occupation is one of private_salaried, government:
      - meri salary <rupees> mahina hai
      - mujhe mahine ke <round_sum> milte hain
      - meri monthly salary <rupees> hai
    any if occupation is one of farmer, tenant_farmer:
      - saal bhar ka average lagaun to meri apni kamai <rupees> mahina hai
      - kheti se meri apni kamai <round_sum> mahina baithti hai
      - sab faslein milakar mujhe mahine mein <rupees> ki kamai hoti hai
  max_member_monthly_income:
    0: [ghar mein aur koi nahi kamata, ghar ke kisi doosre member ki koi income nahi hai, mere alawa ghar mein koi kamane wala nahi hai]
    any:
      - ghar ke baaki logon mein sabse zyada kamane wale ko mahine ke <rupees> milte hain
      - mujhe chhodkar ghar mein jo sabse zyada kamate hain, unki income <round_sum> mahina hai
      - ghar ke doosre members mein highest monthly income <rupees> hai
  annual_family_income:
    any:
      - hamari family income saal ki <rupees> hai
      - sab milakar ghar mein saal ke <rupees> aate hain
      - poori family ki yearly income <round_sum> hai
      - total jod lein to hamare ghar mein saal ke <round_sum> aate hain
      - barah mahine mein poore ghar ki aamdani <rupees> hoti hai
  income_tax:
    never: [maine kabhi income tax nahi bhara, mujh par kabhi income tax nahi laga, aaj tak mujhe income tax nahi dena pada]
    past:
      - kuch saal pehle maine income tax bhara tha, uske baad nahi
      - pehle main income tax bharta|bharti tha|thi, ab nahi lagta
      - kai saal pehle mera income tax katta tha, ab nahi
    current: [main income tax bharta|bharti hoon, har saal ki tarah is saal bhi maine income tax bhara hai, mujhe har saal income tax dena padta hai]
  has_bank_account:
    true: [mera bank account hai, post office mein mera savings account hai, mere naam se savings account khula hua hai, paas wali branch mein mera khaata chalta hai]
    false: [bank ya post office mein mera koi account nahi hai, maine aaj tak kahin khaata nahi khulwaya, mere naam se kahin koi account nahi hai]
  loan_defaulter:
    true:
      - main bank ka loan nahi chuka paya|payi, default ho gaya
      - bank ne mujhe defaulter list mein daal rakha hai
      - mera purana bank loan default mein chala gaya hai
    false: [mera koi loan kabhi default nahi hua]
  barring_business_loan_5y:
    true: [do saal pehle maine PMEGP ka loan liya tha, last year mujhe PMEGP se loan mila tha, teen saal pehle maine PMEGP mein karza liya tha]
    false: [pichhle paanch saal mein maine koi sarkari business loan nahi liya]
  ration_card:
    none: [hamare paas ration card nahi hai, hamara ration card kabhi bana hi nahi, hamare paas kisi bhi type ka ration card nahi hai]
    apl: [hamara ration card APL wala hai, hamare paas bas APL ration card hai, hamare APL card par sasta anaaj nahi milta]
    priority: [hamara ration card priority category ka hai, humein priority household card par ration milta hai, hamare paas PHH wala ration card hai]
    antyodaya: [hamare paas Antyodaya ration card hai, humein Antyodaya card par ration milta hai, hamara ration card Antyodaya wala hai]
  is_bpl:
    true: [hamara naam BPL list mein hai, sarkari list mein hamari family garibi rekha se neeche darj hai, BPL survey mein hamara naam chadh gaya tha]
    false: [hamara naam BPL list mein nahi hai, hamari family garibi rekha se neeche walon mein darj nahi hai, BPL survey mein hamara naam nahi chadha]
  on_pmjay_list:
    true:
      - hamari family ka naam PM-JAY list mein hai
      - ASHA didi ne check kiya to PM-JAY list mein hamara naam nikla
      - PM-JAY list mein search karne par hamari family dikhti hai
    false:
      - hamari family ka naam PM-JAY list mein nahi hai
      - ASHA didi ne check kiya, par PM-JAY list mein hamara naam nahi nikla
      - PM-JAY list mein search karne par hamari family nahi dikhti
  poor_household:
    true:
      - main imaandari se likhkar de sakta|sakti hoon ki hamari family garib hai
      - hum garib hain, ye baat kisi bhi form par likhwa lijiye
      - garibi ke declaration par main sachche mann se sign kar dunga|dungi
    false:
      - main imaandari se ye likhkar nahi de sakta|sakti ki hamari family garib hai
      - hamara guzara ho jaata hai, khud ko garib likhun to jhooth hoga
      - hum garib nahi hain, isliye garibi ke declaration par sign nahi karunga|karungi
  has_lpg_or_piped_gas:
    true: [hamare paas gas connection hai, hamara khana apne LPG connection par banta hai, hamare connection par gas cylinder aata hai]
    false:
      - hamare paas gas connection nahi hai
      - gas connection na hone se hum lakdi par khana banate hain
      - hamare yahan na cylinder hai na pipe wali gas, chulha hi jalta hai
  house_type:
    none: [hamare paas rehne ko koi ghar nahi hai, "hum beghar hain, jahan jagah mile so jaate hain", hamare sir par chhat tak nahi hai]
    kutcha: [hum kachche ghar mein rehte hain, hamara ghar mitti ki deewaron aur phoos ke chhappar ka hai, hum baans-phoos ki jhopdi mein rehte hain]
    semi_pucca:
      - hamara ghar aadha kachcha, aadha pakka hai
      - hamare ghar ki deewarein eent ki hain, par upar chhappar hai
      - hum semi-pakke makaan mein rehte hain
    pucca: [hum pakke makaan mein rehte hain, hamare ghar mein eent ki deewarein aur concrete ki chhat hai, hum cement ke pakke ghar mein rehte hain]
    pucca if owns_pucca_house_anywhere is false:
      - hum kiraye ke pakke makaan mein rehte hain
      - jis ghar mein hum rent par hain, wo pakka hai
      - hum ek pakke makaan mein kirayedar hain
  rooms:
    0: [hamare paas rehne ko ek kamra bhi nahi hai]
    1: [hum sab ek hi kamre mein rehte hain, ghar mein bas ek room hai, poori family ke liye ek hi kamra hai]
    any: [ghar mein <count> kamre hain, hamare paas rehne ko <count> room hain, hamara ghar <count> kamron ka hai]
  owns_pucca_house_anywhere:
    true: [hamari family ka apna pakka makaan hai, hamari family ke naam par ek pakka makaan hai, hamare ghar ke ek member ke naam pakke makaan ki registry hai]
    false: [hum mein se kisi ka kahin bhi apna pakka makaan nahi hai, hamari family ke naam par koi pakka makaan nahi hai, poore India mein kahin hamara apna pakka ghar nahi hai]
    false if house_type is pucca:
      - ghar to makaan malik ka hai, hum mein se kisi ka kahin apna pakka makaan nahi hai
      - hamari family ke naam par koi pakka makaan nahi hai, tabhi to rent bharte hain
      - poore India mein kahin hamara apna pakka ghar nahi hai, kiraye ke ghar se hi kaam chalta hai
  housing_benefit_last_20y:
    true:
      - aath saal pehle humein sarkari housing scheme ka fayda mila tha
      - barah saal pehle humein makaan ke liye sarkari madad mili thi
      - paanch saal pehle government ne humein ghar banane ka paisa diya tha
    false: [pichhle bees saal mein humein kisi housing scheme ka fayda nahi mila]
  irrigated_acres:
    0: [hamare paas sinchai wali koi zameen nahi hai]
    any:
      - hamare paas apni <acres> sinchai wali zameen hai
      - hamari <acres> zameen mein borewell se paani lagta hai
      - hamare naam <hectares> irrigated zameen hai
      - hamari family ki <guntas> zameen ko nehar ka paani milta hai
      - hamari apni sinchai wali zameen <acres> hai
  dry_acres:
    0: [hamare paas bina sinchai wali koi zameen nahi hai]
    any:
      - hamare paas apni <acres> bina sinchai ki zameen hai
      - hamari <acres> zameen sirf baarish ke bharose hai
      - hamare naam <hectares> dry land hai
      - hamari family ki <guntas> zameen bina sinchai ki hai
      - hamari apni bina sinchai wali zameen <acres> hai
  kcc_limit:
    0: [hamare paas Kisan Credit Card nahi hai]
    any:
      - hamare Kisan Credit Card ki limit <rupees> hai
      - Kisan Credit Card se hum <round_sum> tak nikaal sakte hain
      - bank ne hamare KCC ki limit <rupees> rakhi hai
  owns_3_or_4_wheeler:
    true: [hamara apna ek auto-rickshaw hai, hamari family ke paas ek purani jeep hai, hamare naam par ek second-hand van hai]
    false: [hamare paas koi three-wheeler ya four-wheeler nahi hai]
  has_registered_enterprise:
    true: [mera business government ke paas registered hai, maine apne dhandhe ka registration kara rakha hai, mere business ka Udyam registration ho chuka hai]
    false: [hamara koi registered business nahi hai]
  family_govt_job:
    none: [hamare ghar mein kisi ki sarkari naukri nahi hai]
    group_d:
      - hamare ghar mein ek member ki Group D ki sarkari naukri hai
      - hamare ghar ke ek member sarkari office mein Group D peon hain
      - hamare ghar ke ek member fourth class government employee hain
    higher:
      - hamare ghar mein ek member ki Group D se upar ki sarkari naukri hai
      - hamare ghar ke ek member Group C ke sarkari clerk hain
      - hamare ghar ke ek member government school mein permanent teacher hain
    group_d if occupation is government: [meri sarkari post Group D ki hai, main sarkari office mein Group D peon hoon, meri sarkari naukri fourth class ki hai]
    higher if occupation is government: [meri sarkari post Group D se upar ki hai, main sarkari office mein Group C clerk hoon, meri sarkari naukri Group B ki hai]
  family_govt_pension_monthly:
    0: [hamare ghar mein kisi ko sarkari naukri ki pension nahi milti]
    any:
      - hamare ghar mein ek retired sarkari clerk hain, unko har mahine <rupees> pension milti hai
      - hamare ghar ke ek buzurg sarkari teacher the, unki pension <round_sum> mahina hai
      - hamare ghar mein ek retired revenue inspector hain, jinki pension <rupees> mahina hai
  family_pays_income_tax:
    true: [ghar ke baaki logon mein se ek member income tax bharte hain, ghar ke baaki logon mein se ek par income tax lagta hai, ghar ke baaki logon mein se ek ki kamai se income tax katta hai]
    false: [hamare ghar ka koi doosra member income tax nahi bharta]
  family_pays_professional_tax:
    true: [hum mein se ek ka professional tax katta hai, hamare ghar se professional tax bhara jaata hai, hum mein se ek ko professional tax dena padta hai]
    false: [hum mein se koi professional tax nahi bharta]
  family_professional_or_office_holder:
    true: [hamare ghar ke ek member practising vakil hain, hamare ghar ke ek member registered doctor hain aur practice karte hain, hamare ghar ke ek member CA ki practice karte hain]
    false: [hamare ghar mein na koi doctor-vakil jaisa professional hai na koi badi post par raha hai]
  maternity:
    none: [pregnancy ya haal ki delivery wali baat mujh par laagu nahi hoti]
    first_child: [mujhe pehla bachcha hone wala hai, "meri first pregnancy hai, paanchva mahina chal raha hai", main pehli baar pregnant hoon]
    second_child_girl:
      - teen mahine pehle mujhe doosra bachcha hua, ladki hai
      - pichhle mahine mera second baby hua, beti hai
      - dhai mahine pehle mujhe beti hui, ye mera doosra bachcha hai
    other: [mujhe teesra bachcha hone wala hai, do bachchon ke baad main phir pregnant hoon, mere teesre bachche ki delivery hone wali hai]
  daughter_ages:
    empty: [meri 18 saal se chhoti koi beti nahi hai]
    any: [meri <daughters> hai/hain, mere bachchon mein <daughters> hai/hain, ghar mein meri <daughters> hai/hain]
  earner_died_at_age:
    0: [hamare ghar ke mukhya kamane wale ki haal mein death nahi hui hai]
    any:
      - hamare ghar ke mukhya kamane wale isi saal <count> saal ki umar mein guzar gaye, ab ghar ka|ki mukhiya main hoon
      - jinki kamai se ghar chalta tha, unki March mein <count> saal ki age mein death ho gayi, tab se main hi mukhiya hoon
      - kuch mahine pehle hamare ghar ke kamane wale nahi rahe, wo <count> saal ke the, ab family ka|ki head main hi hoon
    any if is_widow is true:
      - ghar mere pati ki kamai se chalta tha, wo isi saal <count> saal ki umar mein guzre, ab ghar ki mukhiya main hoon
      - mere husband hi mukhya kamane wale the, March mein <count> saal ki age mein chal base, tab se main hi mukhiya hoon
      - kamane wale mere pati hi the, kuch mahine pehle guzre tab <count> saal ke the, ab family ki head main hoon
  enrolled_schemes:
    empty: [main kisi scheme mein enrolled nahi hoon]
    any: [main <schemes> mein already enrolled hoon, maine <schemes> mein pehle se registration kara rakha hai, <schemes> mein mera naam pehle se chadha hai]
  documents_held:
    empty: [mere paas koi bhi document nahi hai]
    any:
      - documents ke naam par mere paas bas <documents> hai/hain
      - mere paas <documents> hai/hain, iske alawa koi kaagaz nahi
      - papers mein mere paas <documents> hai/hain, baaki kuch nahi
      - mere paas file mein <documents> hai/hain, isse zyada kuch nahi

hearsay:
  age:
    any: ["mere cousin ka ghar alag hai, unki age <count> saal hai"]
  disability_pct:
    any: [medical board ne hamare padosi ki disability <count>% batayi hai]
  occupation:
    government: [bagal wale bhai sahab government employee hain]
    street_vendor: [mera|meri school ka|ki friend thele par sabzi bechta|bechti hai]
  monthly_income:
    any: [hamari padosan mahine ke <rupees> kamati hain]
  annual_family_income:
    any: [meri behen ke sasural walon ki yearly income <rupees> hai]
  area:
    rural: [meri bua ki family gaon mein rehti hai]
    urban: [meri bua ki family shehar mein rehti hai]
  house_type:
    kutcha: [road ke us paar wale log kachche ghar mein rehte hain]
    pucca: [road ke us paar wale log pakke makaan mein rehte hain]
  has_lpg_or_piped_gas:
    true: [hamare padosiyon ke paas gas connection hai]
    false: [hamare padosiyon ke paas gas connection nahi hai]
  irrigated_acres:
    any: ["mere mama alag rehte hain, unke paas <acres> sinchai wali zameen hai"]
  is_bpl:
    true: [mere|meri friend ki family ka naam BPL list mein hai]
    false: [mere|meri friend ki family ka naam BPL list mein nahi hai]
  on_pmjay_list:
    true: [hamare padosiyon ka naam PM-JAY list mein hai]
    false: [hamare padosiyon ka naam PM-JAY list mein nahi hai]
  has_bank_account:
    true: ["jinhone mujhe is centre ka pata bataya, unka bank account hai"]
    false: ["jinhone mujhe is centre ka pata bataya, unka bank account nahi hai"]
