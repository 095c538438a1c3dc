// Fills the composer with a whole request, and ticks names that had no box.

import { $, $$, fill, isToggle, made, withdrawComplaints } from "./page.js";
import { FIELDS, ask, openDialog, startAfresh } from "./forms.js";

const TEST_LABELS = { roll: "Test", call: "Test to call", track: "The track’s test" };

const named = (form, name) => $$(FIELDS, form).filter((field) => field.name === name && field.type !== "hidden");

// Returns whether the form has a row of boxes under this name.
export function tick(form, name, value) {
  const row = $$("[data-ticks]", form).find((each) => each.dataset.ticks === name);
  if (!row) return false;
  let box = $$("input", row).find((each) => each.name === name && each.value === value);
  if (!box) row.append(made("label", { className: "check added" }, (box = made("input", { type: "checkbox", name, value })), ` ${value}`));
  box.checked = true;
  leaveAlone(box);
  return true;
}

// "Everyone" and single names exclude each other.
export function leaveAlone(box) {
  const row = box.checked && box.closest("[data-ticks]");
  for (const other of row ? $$("input", row) : []) {
    if (other !== box && ("alone" in box.dataset || "alone" in other.dataset)) other.checked = false;
  }
}

function put(form, name, value) {
  const fits = (field) => (isToggle(field) ? field.value === value : !field.options || [...field.options].some((o) => o.value === value));
  const field = tick(form, name, value) ? null : named(form, name).find(fits);
  if (field === undefined) $("#carried").append(made("input", { type: "hidden", name, value }));
  else if (field && isToggle(field)) field.checked = true;
  else if (field) field.value = value;
  // What came with the request must be in sight.
  (field ?? named(form, name)[0])?.closest("details")?.setAttribute("open", "");
}

export function compose(fields) {
  const form = $("#test");
  const wasOpen = $("#composer").open;
  // A remedy that is taken inside the composer changes the test, and not what is to be done with it.
  const mode = wasOpen ? form.dataset.mode : (fields.mode?.[0] ?? "roll");
  const dice = wasOpen ? form.elements.dice.value : "";
  form.reset();
  withdrawComplaints();
  startAfresh(form); // The same test, opened afresh, is another roll.
  for (const id of ["carried", "preview", "questions", "tools", "completions", "tasks", "facts"]) fill($(`#${id}`), "");
  for (const [name, values] of Object.entries({ ...fields, dice: [dice], mode: [mode] })) {
    for (const value of values) put(form, name, value);
  }
  form.dataset.mode = mode;
  $("#test-label").textContent = fields.track ? `${fields.track[0]}: modifiers for this test` : TEST_LABELS[mode];
  openDialog($("#composer"));
  // A tapped test is ready to roll, and the keyboard would only hide its odds.
  (fields.test?.[0] || fields.track ? $(`[data-when=${form.dataset.mode}] [data-default]`, form) : form.elements.test).focus();
  $(".scrolling", form).scrollTo(0, 0);
  ask(form);
}

// An answer that came with the request gives way to its question's own control, once that is drawn.
$("#test")?.addEventListener("shown", ({ target }) => {
  for (const carried of $$("#carried [name^='fits:']", target)) carried.remove();
});

// On a phone, a tap far down can bar the test while the reason and its remedies are out of sight above.
$("#test")?.addEventListener("shown", ({ target }) => {
  const isTyping = document.activeElement.matches("input, select");
  if ($("#preview .problem", target) && !isTyping) $("#preview").scrollIntoView({ block: "nearest" });
});
