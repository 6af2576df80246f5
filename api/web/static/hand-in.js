// Says that files are too big before they are sent. The server refuses them too, but only after the wait.

const input = document.querySelector("[data-megabytes]");

input?.addEventListener("change", () => {
  const { megabytes } = input.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const advice = input.multiple ? "Send a link instead." : "Choose a smaller file.";
  input.setCustomValidity(bytes > megabytes * 2 ** 20 ? `That is more than ${megabytes} MB. ${advice}` : "");
  input.reportValidity();
});
