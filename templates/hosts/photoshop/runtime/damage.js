// Refuses a damaged file with its cause, before Photoshop sees it.

const { fs, stat } = require("./files.js");

const PSD = "8BPS";
const PNG = "\x89PNG";
const JPEG = "\xff\xd8\xff";
/** @type {Record<string, string | undefined>} */
const SIGNATURES = { psd: PSD, psb: PSD, png: PNG, jpg: JPEG, jpeg: JPEG };
const KINDS = [
  [PSD, "a Photoshop document"],
  [PNG, "a PNG image"],
  [JPEG, "a JPEG image"],
  ["gimp xcf", "a GIMP image"],
  ["version https://git-lfs", "a Git LFS pointer"],
];

/** @typedef {(position: number, length: number) => Promise<Uint8Array>} Read */

/**
 * @param {string} path
 * @param {string} format
 */
async function check(path, format) {
  const found = await stat(path);
  if (!found) throw new Error("there is no such file");
  if (found.isDirectory()) throw new Error("it is a folder");
  const file = await fs.open(path, "r");
  /** @type {Read} */
  const read = async (position, length) => {
    const empty = new ArrayBuffer(length);
    const { buffer, bytesRead } = await fs.read(
      file,
      empty,
      0,
      length,
      position,
    );
    return new Uint8Array(buffer, 0, bytesRead);
  };
  try {
    checkSignature(String.fromCharCode(...(await read(0, 32))), format);
    if (SIGNATURES[format] === PSD) await checkLength(read);
  } finally {
    await fs.close(file);
  }
}

/**
 * @param {string} head
 * @param {string} format
 */
function checkSignature(head, format) {
  if (head === "") throw new Error("it is empty");
  if (head.startsWith(SIGNATURES[format] ?? "")) return;
  const kind = KINDS.find(([signature]) => head.startsWith(signature))?.[1];
  throw new Error(
    kind
      ? `it seems to be ${kind}`
      : `it is not a ${format.toUpperCase()} file`,
  );
}

/**
 * Walk a PSD's sections. The merged image comes last, so any cut shows by its
 * end.
 * @param {Read} read
 */
async function checkLength(read) {
  let position = PSD.length;
  /** Read the sum of `count` big-endian numbers. */
  const take = async (/** @type {number} */ size, count = 1) => {
    const bytes = await read(position, size * count);
    if (bytes.length < size * count) throw new Error("it is cut off");
    position += bytes.length;
    return bytes.reduce(
      (sum, byte, at) => sum + byte * 256 ** (size - 1 - (at % size)),
      0,
    );
  };
  const skip = (/** @type {number} */ length) => {
    position += length;
    if (!Number.isSafeInteger(position)) throw new Error("it is corrupt");
  };

  const version = await take(2);
  skip(6);
  const [channels, height, width] = [
    await take(2),
    await take(4),
    await take(4),
  ];
  const depth = await take(2);
  skip(2);
  const within = (/** @type {number} */ value, /** @type {number} */ most) =>
    value >= 1 && value <= most;
  if (
    !(within(version, 2) && within(channels, 56) && within(height, 300_000))
  ) {
    throw new Error("its header is corrupt");
  }
  // The colour table, the resources, and the layers, whose length a PSB widens.
  for (const size of [4, 4, 4 * version]) skip(await take(size));

  const rows = channels * height;
  const compression = await take(2);
  if (compression === 0) skip(rows * Math.ceil((width * depth) / 8) - 1);
  if (compression === 1) skip((await take(2 * version, rows)) - 1);
  await take(1);
}

module.exports = { check };
