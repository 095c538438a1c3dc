// Sends forms, puts the server's HTML in place, and follows the live log. It knows no rule.
//
// On a form or its button:  data-do            the action to post to
//                           data-confirm       ask this first
//                           data-stay          the form stays as it is afterwards
//                           data-keep          its fields do, but the dice are cleared and the result is shown
// On a form:                data-live          a question to ask again whenever a field or the campaign changes
//                           data-changed-only  send only what was edited, so as not to undo another's edit
//                           data-draft         what is typed outlasts a reload
//                           data-drop          takes the files that are dropped on the page
// On a button:              data-open          open the composer on this test
//                           data-use           put this in the form's test, or in its data-field
//                           data-clear         afterwards, empty the boxes beside it
// On any element:           data-region        drawn anew when the campaign changes

const TYPING_MS = 140;
const SETTLE_MS = 30; // Lets an event reach everyone before the server is asked for whole pages.
const DOUBLE_TAP_MS = 450;
const RETRY_MS = 1500;
const REPLY_MS = 20000;
const SILENCE_MS = 50000; // The server sends a heartbeat well within this.
const FIELDS = "input[name], select[name], textarea[name]";

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// --- Telling the user

let sayTimer;
function say(words) {
  const box = $("#say");
  ($("dialog[open]") ?? document.body).append(box); // Or a modal dialog would cover it.
  box.textContent = words;
  clearTimeout(sayTimer);
  sayTimer = setTimeout(() => (box.textContent = ""), 3500 + words.length * 40);
}

const withdrawComplaint = (form) => $(".complaint", form)?.remove();

function complain(form, cause, near) {
  withdrawComplaint(form);
  if (!form.isConnected) return say(cause); // The campaign has moved on, and taken the form with it.
  const box = Object.assign(document.createElement("p"), { className: "problem complaint", textContent: cause });
  box.setAttribute("role", "alert");
  const place = near?.closest("footer, .row, .chips, p");
  if (place && place !== form && form.contains(place)) place.before(box);
  else ($(".picks", form) ?? form).append(box);
  box.scrollIntoView({ block: "nearest" });
}

// --- Drawing anew. Elements are mended and not replaced, so that typing, focus and scrolling carry on.

const isToggle = (field) => field.type === "checkbox" || field.type === "radio";

function isEdited(field) {
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  return field.value !== field.defaultValue;
}

// What makes two nodes the same thing. A control that now does something else is another control.
function keyOf(node) {
  if (!node.tagName) return node.nodeName;
  if (node.matches("label")) return `label ${keyOf($("input, select, textarea", node))}`;
  const meaning = node.matches("button, option") || isToggle(node) ? [node.value, node.textContent] : [];
  return [node.tagName, node.getAttribute("id"), node.getAttribute("name"), node.dataset.do, ...meaning].join("|");
}

function mend(old, fresh) {
  if (!old.tagName) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const untouched = old.matches("input, select") && !isEdited(old);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open") continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const shown = isToggle(fresh) ? "checked" : "value";
  const wanted = fresh[shown];
  mendChildren(old, fresh);
  if (untouched && old[shown] !== wanted) old[shown] = wanted;
}

function mendChildren(parent, fresh) {
  const spare = new Map();
  for (const old of parent.childNodes) {
    if (!old.classList?.contains("complaint")) spare.set(keyOf(old), [...(spare.get(keyOf(old)) ?? []), old]);
  }
  const pairs = [...fresh.childNodes].map((node) => [spare.get(keyOf(node))?.shift(), node]);
  for (const old of [...spare.values()].flat()) old.remove();
  let last = null;
  for (const [old, node] of pairs) {
    if (old) mend(old, node);
    // Moving an element takes its focus away, so text is moved around the elements and never the reverse.
    const follows = old?.tagName && (!last || last.compareDocumentPosition(old) & Node.DOCUMENT_POSITION_FOLLOWING);
    const next = last ? last.nextSibling : parent.firstChild;
    if (!follows && next !== old) parent.insertBefore(old ?? node, next);
    last = old ?? node;
  }
}

const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html.trim() }).content;

function fill(region, html) {
  const hadFocus = region.contains(document.activeElement);
  mendChildren(region, parsed(html));
  if (hadFocus && !region.contains(document.activeElement)) Object.assign(region, { tabIndex: -1 }).focus({ preventScroll: true });
}

let refreshes = 0;
let newestDrawn = 0;
async function refresh() {
  const mine = ++refreshes;
  const reply = await fetched(location.href, {}, async (response) => [response.status, await response.text()]);
  const [status, html] = reply ?? [503];
  if (mine < newestDrawn) return;
  if (status === 429 || status >= 500) return void pause(RETRY_MS).then(() => mine === refreshes && refresh());
  newestDrawn = mine;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (page.body.dataset.layout !== document.body.dataset.layout) return location.reload();
  document.body.dataset.stamp = page.body.dataset.stamp;
  for (const region of $$("[data-region]")) fill(region, page.getElementById(region.id)?.innerHTML ?? "");
  $$("[data-eager], dialog[open] [data-live]").forEach(ask);
}

// --- Sending

// Null if the table cannot be reached. A phone that changes network can leave a request hanging for minutes.
const fetched = (url, request, read) =>
  fetch(url, { ...request, signal: AbortSignal.timeout?.(REPLY_MS) }).then(read).catch(() => null);

function fieldsOf(form) {
  const fields = {};
  for (const field of $$(FIELDS, form)) {
    const untouched = "changedOnly" in form.dataset && field.type !== "hidden" && !isEdited(field);
    if (!untouched && (field.checked || !isToggle(field))) (fields[field.name] ??= []).push(field.value);
  }
  return fields;
}

// crypto.randomUUID is missing on a plain-HTTP page.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function post(action, fields, key = "", attempts = 1) {
  const request = { method: "POST", body: JSON.stringify(fields), headers: { "Idempotency-Key": key } };
  for (let left = attempts; left > 0; left--) {
    const reply = await fetched(`do/${action}`, request, (response) => response.json());
    if (reply) return reply;
    if (left > 1) await pause(RETRY_MS);
  }
  return { error: "The table cannot be reached. Check the network, and try again: nothing will be done twice.", lost: true };
}

function show(form, reply) {
  for (const [id, html] of Object.entries(reply.regions ?? {})) fill(document.getElementById(id), html);
  keepDraft(form, reply.regions);
}

// A form's requests go one at a time, so each is built on what the last one drew.
const queues = new WeakMap();
function inTurn(form, work) {
  const done = (queues.get(form) ?? Promise.resolve()).then(work).catch(reportError);
  queues.set(form, done);
  return done;
}

const ask = (form) =>
  inTurn(form, async () => {
    const reply = await post(form.dataset.live, fieldsOf(form));
    if (reply.error) complain(form, reply.error);
    show(form, reply);
  });

const busy = new WeakSet(); // Forms that await a reply, and buttons that were pressed a moment ago.
const unanswered = new WeakMap(); // A form's last request and its key, if it may or may not have arrived.

async function submit(form, button, uploads = {}) {
  const options = { ...form.dataset, ...button?.dataset };
  if (busy.has(form) || busy.has(button) || (options.confirm && !confirm(options.confirm))) return;
  if (options.do !== form.dataset.live) busy.add(form).add(button ?? form);
  await inTurn(form, async () => {
    const fields = { ...fieldsOf(form), ...(button?.name && { [button.name]: [button.value] }), ...uploads };
    const request = JSON.stringify([options.do, fields]);
    const key = unanswered.get(form)?.get(request) ?? newKey();
    const reply = await post(options.do, fields, key, 3);
    unanswered.set(form, new Map(reply.lost ? [[request, key]] : []));
    if (reply.error) complain(form, reply.error, button);
    else await finish(form, button, options, reply);
  });
  busy.delete(form);
  await pause(DOUBLE_TAP_MS);
  busy.delete(button);
}

async function finish(form, button, options, reply) {
  withdrawComplaint(form);
  if (reply.go) {
    sessionStorage.say = reply.say ?? "";
    sessionStorage.removeItem(DRAFT);
    location.assign(reply.go);
    return new Promise((resolve) => addEventListener("pageshow", resolve)); // The form stays busy until it has gone.
  }
  if ("clear" in options) for (const box of $$("input", button.closest(".row"))) box.value = "";
  if (reply.regions) return show(form, reply);
  const stays = "stay" in options;
  const showsResult = !stays && form.closest("dialog, #result, .call, #craft");
  if (!stays) {
    if (!("keep" in options)) form.reset();
    for (const box of $$("[name=dice]", form)) box.value = "";
    form.closest("dialog")?.close();
  }
  await refresh();
  say(reply.say ?? "");
  if (!showsResult) return;
  if (!$("#result")) return location.assign("table");
  $("#result").focus({ preventScroll: true });
  $("#result").scrollIntoView({ block: "nearest" });
}

// --- Drafts: a phone may throw a page away while its owner looks something up

const DRAFT = `draft ${location.pathname}`;

const savedDraft = () => JSON.parse(sessionStorage.getItem(DRAFT));

function keepDraft(form, regions) {
  if (!("draft" in form.dataset)) return;
  sessionStorage.setItem(DRAFT, JSON.stringify({ fields: fieldsOf(form), regions: regions ?? savedDraft()?.regions }));
}

function restoreDraft(form) {
  const draft = savedDraft();
  if (!draft) return;
  show(form, draft);
  for (const field of $$(FIELDS, form)) {
    if (isToggle(field)) field.checked = field.name in draft.fields;
    else if (field.type !== "hidden") field.value = draft.fields[field.name]?.[0] ?? "";
  }
  keepDraft(form);
  if (form.dataset.live) ask(form);
}

// --- Files

const called = (method, on) => new Promise((resolve, reject) => on[method](resolve, reject));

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

// Each source is a file, or an entry that may be a folder.
async function upload(form, sources) {
  try {
    const files = (await Promise.all(sources.map((each) => (each instanceof File ? each : filesUnder(each))))).flat();
    await submit(form, null, { file: files.map((file) => file.name), content: await Promise.all(files.map(base64)) });
    form.scrollIntoView({ block: "nearest" });
  } catch {
    complain(form, "The browser could not read those files.");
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

// --- Taps and keys

function openComposer({ open, who, assist }) {
  const form = $("#test");
  form.reset();
  withdrawComplaint(form);
  unanswered.delete(form); // The same test, opened afresh, is another roll.
  form.elements.test.value = open;
  if (who) form.elements.who.value = who;
  for (const box of $$("[name=assist]", form)) box.checked = JSON.parse(assist ?? "[]").includes(box.value);
  for (const id of ["preview", "tools", "completions"]) fill($(`#${id}`), "");
  $("#composer").showModal();
  // A tapped test is ready to roll, and the keyboard would only hide its odds.
  (open ? $("[data-default]", form) : form.elements.test).focus();
  ask(form);
}

// The second half of a double tap must not land on whatever has just taken the first one's place.
let lastTap = { x: 0, y: 0, at: -Infinity, on: null };
function isStrayTap({ detail, target, clientX: x, clientY: y, timeStamp: at }) {
  if (!detail) return false; // From the keyboard.
  const on = target.closest("button, a, summary, label") ?? target;
  if (on !== lastTap.on && at - lastTap.at < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < 12) return true;
  lastTap = { x, y, at, on };
  return false;
}

document.addEventListener("click", (event) => {
  if (isStrayTap(event)) return event.preventDefault();
  if (event.target.matches("dialog")) return event.target.close();
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if ("open" in data) openComposer(data);
  if ("close" in data) button.closest("dialog").close();
  if ("print" in data) print();
  if ("use" in data) {
    const { form } = button;
    form.elements[data.field ?? "test"].value = data.use;
    button.closest("details")?.removeAttribute("open");
    withdrawComplaint(form);
    ask(form).then(() => $(".scrolling")?.scrollTo(0, 0));
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, event.submitter);
});

// Enter presses the button beside the field, where a browser would press the form's first.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.matches("input") || !field.form) return;
  const beside = field.closest(".row")?.querySelector("button:not([type=button])");
  const button = beside ?? $("[data-default]", field.form);
  if (button || field.form.dataset.live) event.preventDefault();
  button?.click();
});

let typingTimer;
document.addEventListener("input", ({ target: { form } }) => {
  if (!form) return;
  withdrawComplaint(form);
  keepDraft(form);
  clearTimeout(typingTimer);
  if (form.dataset.live) typingTimer = setTimeout(() => ask(form), TYPING_MS);
});

// --- The live log

let stream, silenceTimer, refreshTimer;

function update({ order, cards, stamp }) {
  const feed = $("#feed");
  if (feed) fill(feed, order.map((id) => cards[id] ?? document.getElementById(`e-${id}`).outerHTML).join(""));
  if (stamp === document.body.dataset.stamp && !$("[data-every-entry]")) return;
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(refresh, SETTLE_MS);
}

function listen(afterMs) {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(connect, afterMs);
}

// A browser allows six connections to a host, so a hidden tab gives its stream up.
function connect() {
  // A stamp covers only the latest entries, and more than those may have gone by.
  if (stream) delete document.body.dataset.stamp;
  stream?.close();
  clearTimeout(silenceTimer);
  if (document.hidden) return;
  stream = new EventSource("events");
  listen(SILENCE_MS);
  stream.onopen = () => ($("#offline").hidden = true);
  stream.onmessage = (event) => {
    listen(SILENCE_MS);
    update(JSON.parse(event.data));
  };
  stream.addEventListener("heartbeat", () => listen(SILENCE_MS));
  stream.addEventListener("gone", () => pause(RETRY_MS).then(() => location.reload()));
  stream.onerror = () => {
    if (stream.readyState === EventSource.CLOSED) refresh(); // Refused, not unreachable: the link may be revoked.
    stream.close();
    $("#offline").hidden = false;
    listen(RETRY_MS);
  };
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
connect();
$$("[data-eager]").forEach(ask);
$$("[data-draft]").forEach(restoreDraft);
if (sessionStorage.say) say(sessionStorage.say);
delete sessionStorage.say;
