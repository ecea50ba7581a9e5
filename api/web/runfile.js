// Reading a run file of `panchayat eval`, in the browser. Nothing is uploaded.

const FORMAT_VERSION = 1;
const MAX_MEGABYTES = 200;
export const MAX_LISTED = 500;

export async function readRun(file) {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is over ${MAX_MEGABYTES} MB, which is too large to open here.`);
  }
  const lines = (await file.text()).trimEnd().split("\n");
  const records = lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      return [JSON.parse(line)];
    } catch {
      // A run that was killed may end in half a line.
      if (index > 0 && index === lines.length - 1) return [];
      throw new Error(`Line ${index + 1} of ${file.name} is not JSON, so this is no run file.`);
    }
  });
  const [head] = records;
  if (head?.kind !== "run") throw new Error(`${file.name} is not a run file of panchayat eval.`);
  if (head.format_version !== FORMAT_VERSION) {
    throw new Error(`${file.name} has format ${head.format_version}, which this page can't read.`);
  }
  const episodes = records.filter(
    (record) =>
      record?.kind === "episode" &&
      Array.isArray(record.replay?.actions) &&
      typeof record.score === "number",
  );
  if (!episodes.length) throw new Error(`${file.name} holds no finished episode.`);
  return { player: head.player?.name ?? "", episodes: episodes.sort((a, b) => a.score - b.score) };
}
