// The assistant inside the widget's frame. Browsers withhold cookies here, so a pop-up hands it a token.
import { Chat } from "./chat.js";
import { recall, remember } from "./memory.js";
import { request } from "./server.js";
import { followUnread } from "./unread.js";

const MAX_REFERENCE_LENGTH = 200;
const signedOut = document.getElementById("signed-out");
let token = recall("token");
let popUp = null;

const credentials = () => ({ credentials: "omit", headers: { Authorization: `Bearer ${token}` } });
const refreshUnread = followUnread(() => token && credentials());
const chat = new Chat({
  credentials,
  onSignedOut: () => signOut("Your sign-in has ended. Sign in again to carry on."),
  onReply: refreshUnread,
});

document.getElementById("bell").addEventListener("click", () => chat.run("notification.list", "Notifications"));

signedOut.querySelector("button").addEventListener("click", () => {
  popUp = window.open("/widget/sign-in", "_blank", "popup,width=520,height=680");
  if (!popUp) signOut("Your browser blocked the sign-in window. Allow pop-ups for this page and try again.");
});

window.addEventListener("message", ({ source, origin, data }) => {
  if (source === popUp && origin === location.origin && data?.token) {
    token = data.token;
    remember("token", token);
    popUp.close();
    enter().then(() => chat.composer.focus());
  } else if (source === window.parent && data?.context) {
    takeContext(data.context);
  }
});

chat.transcript.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  link.target = "_blank"; // A page cannot be framed, and in a tab of its own it has the session.
  if (!link.dataset.filename) return;
  event.preventDefault();
  download(link).catch((error) => chat.warn(error.message));
});

if (token) enter();
else signOut();

async function enter() {
  try {
    const person = await (await request("/widget/welcome", credentials())).json();
    document.getElementById("welcome").innerHTML = person.html;
    chat.composer.attach.hidden = !person.may_upload;
    show({ isSignedIn: true });
    chat.resume(person.email);
    refreshUnread();
  } catch (error) {
    signOut(error.status === 401 ? undefined : error.message);
  }
}

function signOut(reason) {
  token = null;
  remember("token", null);
  remember("chat", null);
  if (reason) signedOut.querySelector("p").textContent = reason;
  show({ isSignedIn: false });
}

function show({ isSignedIn }) {
  document.body.classList.toggle("signed-in", isSignedIn);
  signedOut.hidden = isSignedIn;
}

/** The host may say what it is showing, and nothing else. The person sees what it said. */
function takeContext({ candidate, job }) {
  const reference = (value) => (typeof value === "string" && value.trim().slice(0, MAX_REFERENCE_LENGTH)) || null;
  chat.context = { candidate: reference(candidate), job: reference(job) };
  const badge = document.getElementById("context");
  badge.textContent = Object.values(chat.context).filter(Boolean).join(" · ");
  badge.hidden = !badge.textContent;
}

async function download(link) {
  const file = await (await request(link.href, credentials())).blob();
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: link.dataset.filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
