// The page itself: telling the user things, and drawing it anew. What the script puts in has the class "added".

export const RETRY_MS = 1500;
const REPLY_MS = 20000;

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Null if the table cannot be reached. A phone that changes network can leave a request hanging for minutes.
export const fetched = (url, request, read) =>
  fetch(url, { signal: AbortSignal.timeout?.(REPLY_MS), ...request }).then(read).catch(() => null);

// --- Telling the user

export const paragraphs = (texts) => texts.map((text) => made("p", {}, text));

let sayTimer;

// Words alone fade. With notes, they stay until they are dismissed or something else is done.
export function say(words = "", notes = []) {
  const box = $("#say");
  ($("dialog[open]") ?? document.body).append(box); // Or a modal dialog would cover it.
  box.replaceChildren(...paragraphs([words, ...notes].filter(Boolean)));
  clearTimeout(sayTimer);
  if (notes.length) box.append(made("button", { type: "button", onclick: () => say() }, "Got it"));
  else if (words) sayTimer = setTimeout(say, 3500 + words.length * 40);
}

export const withdrawComplaints = (root = document) => $$(".complaint", root).forEach((each) => each.remove());

export function complain(form, cause, near) {
  withdrawComplaints();
  if (!form.offsetParent) return say("", [cause]); // The form has gone meanwhile.
  say();
  const box = made("p", { className: "problem complaint added" }, cause);
  box.classList.toggle("pointing", /\n +\^/.test(cause));
  box.setAttribute("role", "alert");
  const place = near?.closest("footer, .row, .chips, p");
  if (place && place !== form && form.contains(place)) place.before(box);
  else ($(".picks", form) ?? form).append(box);
  box.scrollIntoView({ block: "nearest" });
}

// --- Drawing anew. Elements are mended and not replaced, so that typing, focus and scrolling carry on.

export const isToggle = (field) => field.type === "checkbox" || field.type === "radio";

export function isEdited(field) {
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  return field.value !== field.defaultValue;
}

// What makes two nodes the same thing. A control that now does something else is another control.
function keyOf(node) {
  if (!node.tagName) return node.nodeName;
  if (node.matches("label")) return `label ${keyOf($("input, select, textarea", node))}`;
  const meaning = node.matches("button, option") || isToggle(node) ? [node.value, node.textContent] : [];
  return [node.tagName, node.getAttribute("id"), node.getAttribute("name"), node.dataset.do, node.dataset.edit, ...meaning].join("|");
}

function mend(old, fresh) {
  if (old.isEqualNode(fresh)) return;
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
    if (!old.classList?.contains("added")) spare.set(keyOf(old), [...(spare.get(keyOf(old)) ?? []), old]);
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

export function fill(region, html) {
  const hadFocus = region.contains(document.activeElement);
  const heading = document.activeElement?.closest("details")?.firstElementChild;
  mendChildren(region, parsed(html));
  if (!hadFocus || region.contains(document.activeElement)) return;
  (heading && region.contains(heading) ? heading : Object.assign(region, { tabIndex: -1 })).focus({ preventScroll: true });
}

let refreshes = 0;
let newestDrawn = 0;

export async function refresh() {
  const mine = ++refreshes;
  const reply = await fetched(location.href, {}, async (response) => [response.status, await response.text()]);
  const [status, html] = reply ?? [503];
  if (mine < newestDrawn) return;
  if (status === 429 || status >= 500) return void pause(RETRY_MS).then(() => mine === refreshes && refresh());
  newestDrawn = mine;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (page.body.dataset.layout !== document.body.dataset.layout) return location.reload();
  document.body.dataset.stamp = page.body.dataset.stamp;
  for (const region of $$("[data-region]")) {
    const fresh = page.getElementById(region.id);
    if (!region.isEqualNode(fresh)) fill(region, fresh?.innerHTML ?? "");
  }
  document.dispatchEvent(new Event("drawn"));
}

let held = Promise.resolve();

// An action ends by drawing the page or leaving it, so the live log need not fetch it for the same change.
export function holdPage(action) {
  held = Promise.allSettled([held, action]);
  return action;
}

let newestStamp;

// One fetch at a time, so a run of changes costs only those that are needed to reach the last.
export function catchUp(stamp) {
  newestStamp = stamp;
  held = held.then(() => newestStamp !== document.body.dataset.stamp && refresh()).catch(reportError);
}
