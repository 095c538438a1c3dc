// Files that are chosen, or dropped on the page.

import { $ } from "./page.js";
import { refuse, submit } from "./forms.js";

const MOST_NAMED = 5;

const called = (method, on) => new Promise((resolve, reject) => on[method](resolve, reject));
const megabytes = (bytes) => `${Math.ceil(bytes / 1e6)} MB`;

async function filesUnder(entry) {
  if (entry.isFile) return [await called("file", entry)];
  const files = [];
  for (let reader = entry.createReader(), batch; (batch = await called("readEntries", reader)).length; ) {
    for (const each of batch) if (!/^(\.|~\$)/.test(each.name)) files.push(...(await filesUnder(each)));
  }
  return files;
}

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });

function named(files) {
  const names = files.slice(0, MOST_NAMED).map((file) => file.name).join(", ");
  return files.length > MOST_NAMED ? `${names} and ${files.length - MOST_NAMED} more` : names;
}

// What to send, and a note on each kind that is not sent. A lone file goes whatever its ending, for the table to judge.
function sortedOut(files, isLone, { drop: endings, largest = Infinity }) {
  const isReadable = ({ name }) => isLone || !endings || endings.split(" ").some((each) => name.toLowerCase().endsWith(each));
  const other = files.filter((file) => !isReadable(file));
  const large = files.filter((file) => isReadable(file) && file.size > largest);
  const unsent = large.map(({ name, size }) => `Skipped ${name}: it is ${megabytes(size)}, and the limit is ${megabytes(largest)}.`);
  if (other.length) unsent.push(`Skipped ${named(other)}: not a kind of file that holds characters.`);
  return [files.filter((file) => isReadable(file) && file.size <= largest), unsent];
}

// Each source is a file, or an entry that may be a folder.
async function upload(form, sources) {
  try {
    const found = (await Promise.all(sources.map((each) => (each instanceof File ? each : filesUnder(each))))).flat();
    const isLone = sources.length === 1 && !sources[0].isDirectory;
    const [files, unsent] = sortedOut(found, isLone, form.dataset);
    const size = files.reduce((sum, file) => sum + file.size, 0);
    if (!files.length) return refuse(form, ["Nothing was imported.", ...unsent].join("\n"));
    if (size > form.dataset.largest) {
      const largest = named(files.sort((a, b) => b.size - a.size));
      return refuse(form, `These are ${megabytes(size)} together, and the limit is ${megabytes(form.dataset.largest)}. Largest first: ${largest}.`);
    }
    const content = await Promise.all(files.map(base64));
    await submit(form, null, { file: files.map((file) => file.name), content, unsent, folder: isLone ? [] : ["yes"] });
  } catch {
    refuse(form, "The browser could not read those files.");
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.files?.length) upload(target.form, [...target.files]).then(() => (target.value = ""));
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files") && $("[data-drop]");
document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  upload($("[data-drop]"), items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile()));
});
