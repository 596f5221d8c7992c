/**
 * Undoes `blobs.pack`, which is gzip and then base64.
 * @param {string} text
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function unpack(text) {
  const characters = atob(text);
  const packed = new Uint8Array(characters.length);
  for (let index = 0; index < packed.length; index++) {
    packed[index] = characters.charCodeAt(index);
  }
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
