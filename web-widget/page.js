// The assistant on its own page, where the session cookie says who is calling.
import { Chat } from "./chat.js";

const csrfToken = document.querySelector("[name=_csrf]").value;
const chat = new Chat({
  credentials: () => ({ headers: { "X-CSRF-Token": csrfToken } }),
  onSignedOut: () => location.reload(),
});
chat.resume(csrfToken);
chat.composer.focus();
