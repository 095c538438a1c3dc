// Sends forms and acts on the replies, so that nothing that a person does is lost or done twice.

import { $, $$, RETRY_MS, complain, fetched, fill, holdPage, isEdited, isToggle, made, paragraphs, pause, refresh, say, withdrawComplaints } from "./page.js";

export const DOUBLE_TAP_MS = 450;
export const FIELDS = "input[name], select[name], textarea[name]";
const DRAFT = `draft ${location.pathname}`;

export function fieldsOf(form) {
  const fields = {};
  for (const field of $$(FIELDS, form)) {
    const untouched = "changedOnly" in form.dataset && field.type !== "hidden" && !isEdited(field);
    if (!untouched && !field.matches(":disabled") && (field.checked || !isToggle(field))) (fields[field.name] ??= []).push(field.value);
  }
  return fields;
}

// crypto.randomUUID is missing on a plain-HTTP page.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

async function post(action, fields, key = "", attempts = 1, more = {}) {
  const request = { method: "POST", body: JSON.stringify(fields), headers: { "Idempotency-Key": key }, ...more };
  for (let left = attempts; left > 0; left--) {
    const reply = await fetched(`do/${action}`, request, (response) => response.json());
    if (reply) return reply;
    if (left > 1) await pause(RETRY_MS);
  }
  return { error: "The table cannot be reached. Check the network, and try again: nothing will be done twice.", lost: true };
}

// A question that may take long. The table gives it up when the request is dropped.
async function postSlow(action, fields, beside) {
  const stopper = new AbortController();
  const stop = made("button", { type: "button", className: "added", onclick: () => stopper.abort() }, "Working… Stop");
  const timer = setTimeout(() => beside.after(stop), DOUBLE_TAP_MS);
  const reply = await post(action, fields, "", 1, { signal: stopper.signal });
  clearTimeout(timer);
  if (document.activeElement === stop) beside.focus();
  stop.remove();
  return stopper.signal.aborted ? { error: "Stopped." } : reply;
}

// A control that has been typed in since `sent` keeps what was typed.
function show(form, reply, sent) {
  for (const [id, html] of Object.entries(reply.regions ?? {})) fill(document.getElementById(id), html);
  for (const [name, value] of Object.entries(reply.fields ?? {})) {
    if (form.elements[name].value === sent?.[name]?.[0]) form.elements[name].value = value;
  }
  if (reply.say) say(reply.say);
  keepDraft(form, reply.regions);
  if (reply.regions) form.dispatchEvent(new Event("shown"));
}

// --- A form's requests go one at a time, so each is built on what the last one drew.

const states = new WeakMap();

// `unanswered` is the last request and its key, if it may or may not have arrived. `answers` are the regions it filled.
export function startAfresh(form) {
  states.set(form, { queue: Promise.resolve(), unanswered: null, answers: [] });
  return states.get(form);
}

function inTurn(form, work) {
  const state = states.get(form) ?? startAfresh(form);
  const isCurrent = () => states.get(form) === state;
  state.queue = state.queue.then(() => isCurrent() && work(state, isCurrent)).catch(reportError);
  return state.queue;
}

// Asks the form's live question. If a `change` that goes with it fails, nothing that was queued behind it is sent.
export const ask = (form, change) =>
  inTurn(form, async (_, isCurrent) => {
    const fields = { ...fieldsOf(form), ...change };
    const reply = await post(form.dataset.live, fields, "", change ? 2 : 1);
    if (!isCurrent()) return;
    if (reply.error) complain(form, reply.error);
    if (reply.error && change) startAfresh(form);
    show(form, reply, fields);
  });

// The form's last answer goes, or it would seem to answer this.
export function refuse(form, cause, button) {
  for (const id of states.get(form)?.answers ?? []) fill(document.getElementById(id), "");
  complain(form, cause, button);
}

const listed = (fields) => Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, [value]]));

const busy = new WeakSet(); // Forms that await a reply, and buttons that were pressed a moment ago.

export async function submit(form, button, uploads = {}) {
  const options = { ...form.dataset, ...button?.dataset };
  if (busy.has(form) || busy.has(button) || (options.confirm && !confirm(options.confirm))) return;
  const isLive = options.do === form.dataset.live;
  if (!isLive) busy.add(form).add(button ?? form);
  form.ariaBusy = "true";
  const sending = inTurn(form, async (state) => {
    const fields = { ...fieldsOf(form), ...(button?.name && { [button.name]: [button.value] }), ...uploads };
    const request = JSON.stringify([options.do, fields]);
    const key = state.unanswered?.request === request ? state.unanswered.key : newKey();
    let reply = await ("slow" in options ? postSlow(options.do, fields, button ?? form) : post(options.do, fields, key, 3));
    if (reply.confirm && !confirm(reply.confirm)) return void (state.unanswered = null);
    if (reply.confirm) reply = await post(options.do, { ...fields, ...listed(reply.fields) }, `${key}-agreed`, 3);
    state.unanswered = reply.lost ? { request, key } : null;
    if (reply.error) return refuse(form, reply.error, button);
    state.answers = isLive ? [] : Object.keys(reply.regions ?? {});
    await finish(form, button, options, reply, fields);
    if (state.answers.length) bringIntoView(document.getElementById(state.answers[0]));
  });
  await ("stay" in options ? sending : holdPage(sending));
  form.ariaBusy = null;
  busy.delete(form);
  await pause(DOUBLE_TAP_MS);
  busy.delete(button);
}

// The promise is kept only if the browser comes back, so that the page does nothing more on its way out.
function leave(address, reply) {
  sessionStorage.say = JSON.stringify([reply.say, reply.notes]);
  forgetDraft();
  // Back must not lead to an empty form, as if what was sent were lost.
  location[$("[data-draft]") ? "replace" : "assign"](address);
  return new Promise((resolve) => addEventListener("pageshow", resolve));
}

async function finish(form, button, options, reply, sent) {
  withdrawComplaints();
  say();
  if (reply.go) return leave(reply.go, reply);
  if ("clear" in options) for (const box of $$("input", button.closest(".row"))) box.value = "";
  if (reply.regions) return show(form, reply, sent);
  if (!("stay" in options)) {
    if (!("keep" in options)) form.reset();
    for (const box of $$("[name=dice]", form)) box.value = "";
    await closeDialog();
  }
  if (reply.result && !$("#result[data-latest]")) return leave("table", reply);
  await refresh();
  if (reply.result) showResult(reply);
  else say(reply.say, reply.notes);
}

function showResult({ say: words, notes = [] }) {
  const result = $("#result");
  const told = paragraphs([words, ...notes].filter(Boolean));
  if (told.length) $(".panel > :is(.headline, h2)", result)?.after(made("div", { className: "aside added" }, ...told));
  result.focus({ preventScroll: true });
  bringIntoView(result);
}

const bringIntoView = (element) => element.scrollIntoView({ block: element.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });

// --- A dialog has a place in the history, so that Back closes it and does not leave the page

export function openDialog(dialog) {
  if (dialog.open) return;
  dialog.showModal();
  history.pushState({ dialog: true }, "");
}

let goingBack = null;

export function closeDialog() {
  $("dialog[open]")?.close();
  if (history.state?.dialog && !goingBack) {
    goingBack = new Promise((resolve) => addEventListener("popstate", resolve, { once: true })).then(() => (goingBack = null));
    history.back();
  }
  return goingBack;
}

if (history.state?.dialog) history.replaceState(null, "");
addEventListener("popstate", () => $("dialog[open]")?.close());
document.addEventListener("close", ({ target }) => target.open || closeDialog(), true);

// --- Drafts: a phone may throw a page away overnight. Each tab keeps its own, and a new one takes the latest.

const savedDraft = () => JSON.parse(sessionStorage.getItem(DRAFT) ?? localStorage.getItem(DRAFT));

export const forgetDraft = () => [sessionStorage, localStorage].forEach((store) => store.removeItem(DRAFT));

export function keepDraft(form, regions) {
  if (!("draft" in form.dataset)) return;
  const draft = JSON.stringify({ fields: fieldsOf(form), regions: regions ?? savedDraft()?.regions });
  for (const store of [sessionStorage, localStorage]) store.setItem(DRAFT, draft);
}

export function restoreDraft(form) {
  const draft = savedDraft();
  if (!draft) return;
  show(form, { regions: draft.regions });
  for (const field of $$(FIELDS, form)) {
    if (isToggle(field)) field.checked = draft.fields[field.name]?.includes(field.value) ?? false;
    else if (field.type !== "hidden") field.value = draft.fields[field.name]?.[0] ?? "";
  }
  keepDraft(form);
  if (form.dataset.live) ask(form);
}
