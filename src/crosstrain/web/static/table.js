// Taps and keys. The script knows no rule: it sends forms, and puts the server's HTML in place.
//
// On a form or its button:  data-do            the action to post to
//                           data-confirm       ask this first
//                           data-stay          the form stays as it is afterwards
//                           data-slow          it may take long, and so can be stopped
//                           data-keep          its fields do, but the dice are cleared
// On a form:                data-live          a question to ask again whenever a field changes
//                           data-eager         and also at the start, and whenever the campaign changes
//                           data-changed-only  send only what was edited, so as not to undo another's edit
//                           data-draft         what is typed outlasts the tab, until a button with data-afresh is pressed
//                           data-drop          takes what is dropped on the page: of a folder, files with these endings
//                           data-tracks        and also whenever a track's total changes
// On a button:              data-default       Enter presses it, in its own row or else (unless it says "row") anywhere in the form
//                           data-open          open the composer on this test, for data-who
//                           data-request       open the composer with these fields
//                           data-use           put this in the form's test, or in its data-field
//                           data-tick          keep the choice of this name as a ticked box, so that another can be made
//                           data-clear         afterwards, empty the boxes beside it
// On a button or a field:   data-edit          send this change, and any value, with the form's live question
// On a fieldset:            data-for           shown and sent only while the named choice has one of these values
// On any element:           data-region        drawn anew when the campaign changes

import { $, $$, isToggle, say, withdrawComplaints } from "./page.js";
import { DOUBLE_TAP_MS, ask, closeDialog, forgetDraft, keepDraft, restoreDraft, submit } from "./forms.js";
import { compose, leaveAlone, tick } from "./composer.js";
import "./files.js";
import "./live.js";

const TYPING_MS = 140;

// The second half of a double tap must not send a form again, nor land on whatever has taken the first one's place.
let lastTap = { x: 0, y: 0, at: -Infinity, on: null };
function isStrayTap({ detail, target, clientX: x, clientY: y, timeStamp: at }) {
  if (!detail) return false; // From the keyboard.
  const on = target.closest("button, a, summary, label") ?? target;
  const isHarmless = on === lastTap.on && !(on.form && on.type === "submit");
  if (!isHarmless && at - lastTap.at < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < 12) return true;
  lastTap = { x, y, at, on };
  return false;
}

function use(button, byKeyboard) {
  const { form, dataset } = button;
  const field = Object.assign(form.elements[dataset.field ?? "test"], { value: dataset.use });
  if (byKeyboard) field.focus(); // After a tap, that would bring up a phone's keys over the odds.
  withdrawComplaints(form);
  ask(form);
}

function foldAway(fold) {
  if (!fold) return;
  $("summary", fold).focus({ preventScroll: true }); // Or the keyboard's place would go with the button.
  fold.open = false;
}

function edit(control) {
  const value = isToggle(control) && !control.checked ? "" : control.value;
  if (control.matches("button")) foldAway(control.closest("details[name]"));
  withdrawComplaints(control.form);
  ask(control.form, { edit: [control.dataset.edit], value: [value] });
}

// Moves a name that was picked from a list to the row of ticked boxes.
function keepPicked(field) {
  const isKnown = field.value && [...(field.list ?? field).options].some((option) => option.value === field.value);
  if (isKnown && tick(field.form, field.name, field.value)) field.value = "";
}

document.addEventListener("click", (event) => {
  if (isStrayTap(event)) return event.preventDefault();
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if (event.target.matches("dialog") || "close" in data) closeDialog();
  if ("open" in data) compose({ test: [data.open], who: data.who ? [data.who] : [] });
  if ("request" in data) compose(JSON.parse(data.request));
  if ("print" in data) print();
  if ("afresh" in data && confirm(data.afresh)) {
    forgetDraft();
    location.reload();
  }
  if ("use" in data) use(button, !event.detail);
  if ("edit" in data) edit(button);
  if ("tick" in data) keepPicked($("select", button.closest(".row")));
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, event.submitter);
});

// A browser's Enter presses the form's first button, whatever that spends. Here it presses only one that is marked.
document.addEventListener("keypress", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.matches("input:not([type=file]), select") || !field.form) return;
  event.preventDefault();
  if ("edit" in field.dataset) return edit(field);
  if (field.closest(".people") && field.list) return keepPicked(field);
  if (field.options) return;
  const marked = (scope, but = "") => scope && $$(`[data-default]${but}`, scope).findLast((button) => button.offsetParent);
  (marked(field.closest(".row")) ?? marked(field.form, ":not([data-default=row])"))?.click();
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && say());

function showChosen() {
  for (const set of $$("[data-for]")) {
    const [name, ...values] = set.dataset.for.split(" ");
    set.hidden = set.disabled = !values.includes(set.form.elements[name].value);
  }
}

let typingTimer;
document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form || "edit" in target.dataset) return;
  leaveAlone(target);
  showChosen();
  withdrawComplaints(form);
  keepDraft(form);
  clearTimeout(typingTimer);
  if (form.dataset.live) typingTimer = setTimeout(() => ask(form), TYPING_MS);
});

document.addEventListener("change", ({ target }) => {
  if ("edit" in target.dataset) edit(target);
  else if (target.list) keepPicked(target);
});

document.addEventListener("reset", ({ target }) => $$(".check.added", target).forEach((each) => each.remove()));

// A browser leaves a cell where it is if a sliver of it shows.
$("#party")?.addEventListener("keyup", ({ key, target }) => key === "Tab" && target.scrollIntoView({ block: "nearest", inline: "nearest" }));

// A browser cannot point at a fault inside a folded section, and would do nothing at all.
document.addEventListener("invalid", ({ target }) => {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}, true);

const askAgain = () => $$("[data-eager], dialog[open] [data-live]").forEach((form) => ask(form));
document.addEventListener("drawn", askAgain);
document.addEventListener("progress", () => $$("[data-tracks]").forEach((form) => ask(form)));
$$("[data-draft]").forEach(restoreDraft);
askAgain();
addEventListener("pageshow", showChosen); // By then the browser has put back what was chosen.
if (sessionStorage.say) say(...JSON.parse(sessionStorage.say).map((each) => each ?? undefined));
delete sessionStorage.say;
