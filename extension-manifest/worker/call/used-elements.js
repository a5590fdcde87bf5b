// The descriptions of the elements that a call uses, which the host keeps in case the call is saved in a workflow.

/** @import { UsedElement } from '../../shared/protocol.js' */
/** @import { Doc } from '../browser/documents.js' */
/** @import { Call } from './call.js' */
import { isRef } from '../browser/refs.js';

/**
 * Describes an element into the call's note. The page does so before any input that follows, so this need not be waited
 * for.
 * @param {Call} call
 * @param {string} target the argument that named it, or '' for a point
 * @param {{doc: Doc, ref: string}} element
 */
export async function noteUsed(call, target, { doc, ref }) {
  if (!call.describes) return;
  const described = await call.ask(doc, 'describeElement', { ref }, { rides: true }).catch(() => undefined);
  // Words that name a plain box, and a point on a canvas, say more than a description of that box would.
  if (!described || !(described.isControl || isRef(target))) return;
  const { label, element, secret } = described;
  /** @type {UsedElement} */
  const used = { target, label, element, secret };
  call.note.used = [...(call.note.used ?? []).filter((other) => other.target !== target), used];
}
