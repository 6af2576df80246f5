// Redraws the part of a page that the worker is still changing, unless the reader is using it.
while (document.querySelector("#changing[data-refresh]")) {
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const part = document.getElementById("changing");
  if (document.hidden || part.matches(":focus-within, :has(tbody .actions:hover)")) continue;
  const response = await fetch(location.href, { headers: { Accept: "text/html" } });
  if (!response.ok) break;
  part.replaceWith(new DOMParser().parseFromString(await response.text(), "text/html").getElementById("changing"));
}
