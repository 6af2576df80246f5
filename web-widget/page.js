// The assistant on its own page, where the session cookie says who is calling.
import { Chat } from "./chat.js";
import { followUnread } from "./unread.js";

const csrfToken = document.querySelector("[name=_csrf]").value;
const credentials = () => ({ headers: { "X-CSRF-Token": csrfToken } });
const chat = new Chat({ credentials, onSignedOut: () => location.reload(), onReply: followUnread(credentials) });
chat.resume(csrfToken);
chat.composer.focus();
