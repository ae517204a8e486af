// Reads the files that the designer drops on the page or chooses.

// `import.rs` has the same limits. They are applied here too, so that a huge folder is never read.
const MAX_IMPORT_FILES = 5000;
const MAX_IMPORT_BYTES = 64 << 20;

// Adds the path and the `File` of everything in a dropped file or folder to `found`, until that has too many.
async function listEntry(entry, found) {
  if (entry.name.startsWith(".") || found.length > MAX_IMPORT_FILES) return;
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
    return;
  }
  const reader = entry.createReader();
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch) await listEntry(child, found);
  }
}

// Resolves to the path and the `File` of everything that was dropped.
async function listDropped(transfer) {
  // The items can be read only before the first wait.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = [];
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await listEntry(entry, found);
    else found.push([file.name, file]);
  }
  return found;
}

// Reads the files that `listing` resolves to, and gives them to the editor.
async function importFiles(listing) {
  const files = [];
  try {
    const found = await listing;
    const size = found.reduce((sum, [, file]) => sum + file.size, 0);
    if (found.length > MAX_IMPORT_FILES || size > MAX_IMPORT_BYTES) return showWarning(EDITOR_MESSAGES.tooMuchToOpen);
    for (const [path, file] of found) files.push([path, new Uint8Array(await file.arrayBuffer())]);
  } catch (error) {
    return showWarning(EDITOR_MESSAGES.cannotRead(error.message));
  }
  if (files.length > 0) callWithFiles(files, (listed) => ({ import: listed }));
}

function chooseFiles(isFolder) {
  byId("chooser").webkitdirectory = isFolder;
  byId("chooser").click();
}

byId("chooser").addEventListener("change", ({ target }) => {
  importFiles([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
  target.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  importFiles(listDropped(event.dataTransfer));
});

