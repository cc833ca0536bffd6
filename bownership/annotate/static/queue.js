// Actions run one at a time and in order, so that fast keys neither race nor get lost.

import { Failure } from "./requests.js";
import { hint } from "./notices.js";

let last = Promise.resolve(), waiting = 0, failures = 0;

// Keys that were pressed before a failure showed are dropped, since they counted on success.
export function act(action) {
  const failuresBefore = failures;
  document.body.dataset.busy = ++waiting > 0;
  last = last
    .then(() => failures === failuresBefore && action())
    .catch((error) => {
      failures++;
      if (!(error instanceof Failure)) reportError(error);
      if (!error.isShown) hint(error.message);
    })
    .finally(() => (document.body.dataset.busy = --waiting > 0));
}

export const isBusy = () => waiting > 0;
