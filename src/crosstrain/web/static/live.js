// Follows the live log.

import { $, RETRY_MS, catchUp, fill, pause, refresh } from "./page.js";

const GMS_HEAD_START_MS = 120; // A condition has every page fetched, and a player's shows it already.
const SILENCE_MS = 50000; // The server sends a heartbeat well within this.

let stream, silenceTimer, refreshTimer;

function update({ order, cards, stamp, tracks, conditions }) {
  const feed = $("#feed");
  if (feed) fill(feed, order.map((id) => cards[id] ?? document.getElementById(`e-${id}`).outerHTML).join(""));
  if ($("#earlier")) $("#earlier").search = `?before=${order.at(-1)}`;
  if (conditions !== undefined && $("#badges")) fill($("#badges"), conditions);
  if (tracks !== undefined && $("#tracks")) fill($("#tracks"), tracks);
  if (tracks !== undefined && stamp === document.body.dataset.stamp) document.dispatchEvent(new Event("progress"));
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(catchUp, conditions ? GMS_HEAD_START_MS : 0, stamp);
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
if (document.body.dataset.stamp) connect();
