// Calls the WebAssembly module. `../exports.rs` is the other side of these calls.

// Decodes the Base64 text of the element that has this id.
function readBase64(id) {
  try {
    const binary = atob(byId(id).textContent);
    return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  } catch {
    throw new CannotStart(MESSAGES.fileCutShort);
  }
}

// Decodes the gzipped Base64 text of the element that has this id, and resolves to its bytes.
async function readEmbeddedBytes(id) {
  try {
    const stream = new Blob([readBase64(id)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch {
    throw new CannotStart(MESSAGES.fileCutShort);
  }
}

// Unpacks the game's WebAssembly module from the element that has this id, and starts it. If this browser can't, throws an
// error that tells the user why.
async function loadModule(id) {
  if (!window.DecompressionStream) throw new CannotStart(MESSAGES.browserTooOld);
  if (!window.WebAssembly) throw new CannotStart(MESSAGES.noWebAssembly);
  const code = await readEmbeddedBytes(id);
  if (!WebAssembly.validate(code)) throw new CannotStart(MESSAGES.browserTooOld);
  return startModule(code);
}

async function startModule(code) {
  const module = await WebAssembly.compile(code);
  // Some libraries declare imports for wasm-bindgen, which a module that doesn't use that never calls.
  const imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] = () => { throw new Error(`${name} isn't available`); };
  }
  return new BoxhopModule((await WebAssembly.instantiate(module, imports)).exports);
}

// An error whose message is a whole explanation for the user.
class CannotStart extends Error {}

class BoxhopModule {
  // Takes the `exports` of a WebAssembly instance, and runs its `main`, which registers the program's kinds.
  constructor(exports) {
    this.exports = exports;
    this.memory = exports.memory;
    exports.main(0, 0);
  }

  // Starts the game in `pack`, with the `stored` texts from the browser's storage. Throws if the game can't be read.
  open(pack, stored) {
    this.writeInbox(pack, stored);
    const problem = this.readJson(this.exports.boxhop_open(pack.length));
    if (problem) throw new Error(problem);
  }

  // Runs one frame, and returns the module's reply.
  frame(call) {
    this.writeInbox([], call);
    return this.readJson(this.exports.boxhop_frame());
  }

  // Returns the current or the last run, as the text of a replay.
  recording() {
    return this.readJson(this.exports.boxhop_recording());
  }

  // Returns the editor's module, given its `compressed` bytes.
  decompress(compressed) {
    this.writeInbox(compressed, null);
    const place = this.readJson(this.exports.boxhop_decompress());
    if (!place) throw new CannotStart(MESSAGES.fileCutShort);
    return new Uint8Array(this.memory.buffer, ...place);
  }

  // Makes a call to the editor, with the `bytes` of any files that it lists. Returns the module's reply.
  callEditor(call, bytes = []) {
    this.writeInbox(bytes, call);
    return this.readJson(this.exports.boxhop_editor(bytes.length));
  }

  // Writes some bytes into the module's inbox, followed by `value` as JSON.
  writeInbox(bytes, value) {
    const json = new TextEncoder().encode(JSON.stringify(value));
    // An address arrives as a signed number, and `>>> 0` makes it unsigned.
    const address = this.exports.boxhop_inbox(bytes.length + json.length) >>> 0;
    const memory = new Uint8Array(this.memory.buffer);
    memory.set(bytes, address);
    memory.set(json, address + bytes.length);
  }

  // Parses the zero-terminated JSON at an address in the module's memory.
  readJson(address) {
    const bytes = new Uint8Array(this.memory.buffer, address >>> 0);
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  }
}

