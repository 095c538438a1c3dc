// Sends forms, puts the server's HTML in place, and follows the live log. It knows no rule.
//
// On a form or its button:  data-do     the action to post to
//                           data-stay   the form stays as it is afterwards; data-keep, only its fields do
//                           data-confirm  ask this first
// On a form:                data-live   a question to ask again whenever a field changes
//                           data-changed-only  send only what was edited, so as not to undo another's edit
// On a button:              data-open   open the composer on this test; data-use, put it in the form's field
// On any element:           data-region  drawn anew when the campaign changes

const TYPING_MS = 140;
const SETTLE_MS = 30; // Lets an event reach everyone before the server is asked for whole pages.
const DOUBLE_TAP_MS = 450;
const RETRY_MS = 1500;
const SILENCE_MS = 50000; // The server sends a heartbeat well within this.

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

function complain(form, near, cause) {
  $$(".complaint", form).forEach((old) => old.remove());
  if (!cause) return;
  const box = Object.assign(document.createElement("p"), { className: "problem complaint", textContent: cause });
  box.setAttribute("role", "alert");
  const place = near?.closest("footer, .row, .chips, p");
  if (place && place !== form && form.contains(place)) place.before(box);
  else if (form.matches("[data-draft]")) $(".picks", form).append(box);
  else form.append(box);
  box.scrollIntoView({ block: "nearest" });
}

// --- Drawing anew, without losing what somebody is in the middle of

const isToggle = (field) => field.type === "checkbox" || field.type === "radio";
const keyOf = (el) => el.id || [el.form?.id, el.name, el.matches("button") || isToggle(el) ? el.value : ""].join("|");

function isEdited(field) {
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  return field.value !== field.defaultValue;
}

const drawn = new WeakMap();
function fill(region, html) {
  if (drawn.get(region) === html) return;
  drawn.set(region, html);
  const fields = "input:not([type=hidden], [type=file]), select, textarea";
  const edited = new Map($$(fields, region).filter(isEdited).map((field) => [keyOf(field), field]));
  const opened = new Map($$("details[id]", region).map((details) => [details.id, details.open]));
  const focused = region.contains(document.activeElement) && region !== document.activeElement && keyOf(document.activeElement);
  region.innerHTML = html;
  for (const details of $$("details[id]", region)) details.open = opened.get(details.id) ?? details.open;
  for (const field of $$(fields, region)) {
    const old = edited.get(keyOf(field));
    if (old) Object.assign(field, isToggle(field) ? { checked: old.checked } : { value: old.value });
  }
  if (!focused) return;
  const again = $$(`${fields}, button[name]`, region).find((el) => keyOf(el) === focused);
  if (!again) region.tabIndex = -1;
  (again ?? region).focus({ preventScroll: true });
}

let refreshes = 0;
async function refresh() {
  const mine = ++refreshes;
  const response = await fetch(location.href).catch(() => null);
  if (!response || response.status === 429 || response.status >= 500) return pause(RETRY_MS).then(() => mine === refreshes && refresh());
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine !== refreshes) return;
  if (page.body.dataset.role !== document.body.dataset.role) return location.reload();
  document.body.dataset.stamp = page.body.dataset.stamp;
  for (const region of $$("[data-region]")) fill(region, page.getElementById(region.id)?.innerHTML ?? "");
}

// --- Sending

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

function fieldsOf(form, button) {
  const fields = {};
  for (const field of form.elements) {
    const unsent = field.matches("button") ? field !== button : isToggle(field) && !field.checked;
    const untouched = "changedOnly" in form.dataset && field.matches("input:not([type=hidden])") && !isEdited(field);
    if (field.name && !unsent && !untouched) (fields[field.name] ??= []).push(field.value);
  }
  return fields;
}

// crypto.randomUUID is missing on a plain-HTTP page.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function post(action, fields, key, attempts) {
  const request = { method: "POST", body: JSON.stringify(fields), headers: { "Idempotency-Key": key } };
  for (let left = attempts; left > 0; left--) {
    try {
      return await (await fetch(`do/${action}`, request)).json();
    } catch {
      if (left > 1) await pause(RETRY_MS);
    }
  }
  return { error: "The table cannot be reached. Check the network, and try again: nothing will be done twice.", lost: true };
}

function show(reply) {
  for (const [id, html] of Object.entries(reply.regions ?? {})) fill(document.getElementById(id), html);
}

// A form's requests go one at a time, so each is built on what the last one drew.
const queues = new WeakMap();
function inTurn(form, work) {
  const done = (queues.get(form) ?? Promise.resolve()).then(work);
  queues.set(form, done.catch(console.error));
  return done;
}

const ask = (form) =>
  inTurn(form, async () => {
    const reply = await post(form.dataset.live, fieldsOf(form), "", 1);
    complain(form, null, reply.error);
    show(reply);
  });

const sending = new WeakSet();
const unanswered = new Map(); // The key of each request that may or may not have arrived.

async function submit(form, button, files = []) {
  const options = { ...form.dataset, ...button?.dataset };
  if (sending.has(form) || (options.confirm && !confirm(options.confirm))) return;
  const isChange = options.do !== form.dataset.live;
  if (isChange) sending.add(form);
  const pressed = button?.name ? { [button.name]: [button.value] } : {};
  const uploads = files.length ? { file: files.map((file) => file.name), content: await Promise.all(files.map(base64)) } : {};
  await inTurn(form, async () => {
    const fields = { ...fieldsOf(form), ...pressed, ...uploads };
    const request = JSON.stringify([options.do, fields]);
    const key = unanswered.get(request) ?? newKey();
    const reply = await post(options.do, fields, key, 3);
    if (reply.lost) unanswered.set(request, key);
    else unanswered.delete(request);
    complain(form, button, reply.error);
    if (!reply.error) await finish(form, options, reply, fields.field?.[0]);
  });
  await pause(DOUBLE_TAP_MS);
  sending.delete(form);
}

async function finish(form, options, reply, typedUnder) {
  if (typedUnder) $$("input", form).filter((box) => [`skill:${typedUnder}`, "people"].includes(box.name)).forEach((box) => (box.value = ""));
  if (reply.go) {
    sessionStorage.say = reply.say ?? "";
    return location.assign(reply.go);
  }
  if (reply.regions) return show(reply);
  const stays = "stay" in options;
  if (form.elements.dice && !stays) form.elements.dice.value = "";
  if (!stays && !("keep" in options)) form.reset();
  const showsResult = !stays && form.closest("dialog, #result, .call, #craft");
  if (!stays) form.closest("dialog")?.close();
  shield();
  await refresh();
  say(reply.say ?? "");
  if (stays && form.dataset.live) ask(form);
  if (!showsResult) return;
  if (!$("#result")) return location.assign("table");
  $("#result").focus({ preventScroll: true });
  $("#result").scrollIntoView({ block: "nearest" });
}

// The second half of a double tap must not land on whatever has just taken the button's place.
let shieldedUntil = 0;
let lastTap = { x: -99, y: -99, at: 0 };
const shield = () => (shieldedUntil = lastTap.at + DOUBLE_TAP_MS);

function isSecondTap(event) {
  if (!event.detail) return false; // From the keyboard.
  const close = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 12;
  if (close && event.timeStamp < shieldedUntil) return true;
  lastTap = { x: event.clientX, y: event.clientY, at: event.timeStamp };
  return false;
}

// --- The composer

function openComposer({ open, who, assist }) {
  const form = $("#test");
  form.reset();
  form.elements.test.value = open;
  if (who) form.elements.who.value = who;
  for (const box of $$("[name=assist]", form)) box.checked = JSON.parse(assist ?? "[]").includes(box.value);
  for (const id of ["preview", "tools", "completions"]) fill($(`#${id}`), "");
  $("#composer").showModal();
  // A tapped test is ready to roll, and the keyboard would only hide its odds.
  (open ? $("[data-default]", form) : form.elements.test).focus();
  shield();
  ask(form);
}

document.addEventListener("click", (event) => {
  if (isSecondTap(event)) return event.preventDefault();
  if (event.target.matches("dialog")) return event.target.close();
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if ("open" in data) openComposer(data);
  if ("close" in data) button.closest("dialog").close();
  if ("print" in data) print();
  if ("use" in data) {
    const { form } = button;
    form.elements[data.field ?? "test"].value = data.use;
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
  if (button || "draft" in field.form.dataset) event.preventDefault();
  button?.click();
});

let typingTimer;
document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.live || /^(dice|people|skill:|rating:)/.test(target.name)) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => ask(target.form), TYPING_MS);
});

document.addEventListener("change", ({ target }) => {
  if (target.files?.length) submit(target.form, null, [...target.files]).then(() => (target.value = ""));
});

const dropForm = $("[data-drop]");
if (dropForm) {
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    submit(dropForm, null, [...event.dataTransfer.files]);
  });
}

// --- The live log

let stream, silenceTimer, refreshTimer;

function update({ order, cards, stamp }) {
  const feed = $("#feed");
  for (const old of feed ? [...feed.children] : []) {
    const id = old.id.slice(2);
    if (!order.includes(id) || id in cards) old.remove();
  }
  order.forEach((id, at) => {
    if (!feed || !(id in cards)) return;
    const template = Object.assign(document.createElement("template"), { innerHTML: cards[id].trim() });
    feed.insertBefore(template.content, feed.children[at] ?? null);
  });
  clearTimeout(refreshTimer);
  if (stamp !== document.body.dataset.stamp || $("[data-every-entry]")) refreshTimer = setTimeout(refresh, SETTLE_MS);
}

function listen(afterMs) {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(connect, afterMs);
}

// A browser allows six connections to a host, so a hidden tab gives its stream up.
function connect() {
  stream?.close();
  clearTimeout(silenceTimer);
  if (document.hidden) return;
  stream = new EventSource("events");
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
if (sessionStorage.say) say(sessionStorage.say);
delete sessionStorage.say;
