// The widget's pop-up carries on once another window of this browser has signed in.
const POP_UP = "/widget/sign-in";

setInterval(async () => {
  const response = await fetch(POP_UP).catch(() => null);
  if (response?.ok) location.replace(POP_UP);
}, 1500);
