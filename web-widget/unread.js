// Keeps the count of unread notifications fresh where the page stays open: in the assistant and the widget.
import { request } from "./server.js";

const EVERY_MILLISECONDS = 60_000;

/** `credentials()` is null while nobody is signed in. Returns a function that refreshes the count at once. */
export function followUnread(credentials) {
  const count = document.querySelector(".unread-count");
  async function refresh() {
    if (document.hidden || !credentials()) return;
    try {
      const { unread } = await (await request("/notifications/unread", credentials())).json();
      count.textContent = unread > 99 ? "99+" : unread || "";
    } catch {
      // The next message will say what is wrong. A count is not worth a warning of its own.
    }
  }
  setInterval(refresh, EVERY_MILLISECONDS);
  document.addEventListener("visibilitychange", refresh);
  return refresh;
}
