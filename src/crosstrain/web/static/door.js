// Hands the table the key that follows "#" in a link. It travels in a request's body, which no proxy logs.

import { $, fetched } from "./page.js";

async function join() {
  if (location.hash) {
    const request = { method: "POST", body: JSON.stringify({ key: [location.hash.slice(1)] }) };
    const reply = await fetched("/join", request, (response) => response.json());
    if (reply?.go) return location.replace(reply.go);
    $("#refused").textContent = reply?.error ?? "The table cannot be reached. Check the network, and load this page again.";
    $("#refused").hidden = false;
  }
  $("#seats").hidden = false;
}

addEventListener("hashchange", join);
join();
