// Sending a file. It goes by XMLHttpRequest, since fetch does not tell how far an upload is.

import { Refusal } from "./http.js";

/**
 * @param {string} path
 * @param {Blob} file
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>} the server's answer
 */
export function sendFile(path, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", path);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new Refusal("The file did not arrive, and nothing was kept of it. Try again."));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Refusal(request.response?.message ?? `Error ${request.status}.`, request.status));
    };
    request.send(file);
  });
}
