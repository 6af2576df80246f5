// Hands a short-lived token to the widget's frame, and to nothing else.
import { request } from "./server.js";

const status = document.querySelector("[role=status]");

function isOpenedByOurFrame() {
  try {
    return window.opener.location.origin === location.origin;
  } catch {
    return false;
  }
}

if (isOpenedByOurFrame()) {
  try {
    const body = new URLSearchParams({ _csrf: document.querySelector("[name=_csrf]").value });
    const response = await request("/widget/token", { method: "POST", body });
    // Naming our own origin means that the browser delivers it nowhere else.
    window.opener.postMessage(await response.json(), location.origin);
  } catch (error) {
    status.textContent = error.message;
  }
} else {
  status.textContent = "Close this window, and press Sign in inside the assistant.";
}
