// Chooses the element that a stored description means. Several properties are scored together, as in Similo (Nass and
// others, 2023), but a candidate must first agree in meaning, and then win clearly. Otherwise there is no answer.

import { compareLabels, DIFFERENT, EXTENDED, REWORDED, SAME } from './wordings.js';

/** @typedef {{description: ElementDescription, rowTexts?: string[]}} Candidate */

/** Roles that a redesign exchanges for one another. */
const FAMILIES = [
  ['button', 'link', 'menuitem', 'tab', 'generic'],
  ['textbox', 'searchbox', 'combobox', 'spinbutton', 'listbox'],
  ['checkbox', 'switch', 'menuitemcheckbox'],
  ['table', 'grid', 'treegrid'],
];
const ATTRIBUTES = /** @type {const} */ (['id', 'field', 'testId', 'href']);
/** The least lead over the runner-up. */
const MARGIN = 2;

/** @param {string} role */
export const familyOf = (role) => FAMILIES.find((roles) => roles.includes(role)) ?? [role];

/**
 * What a person has edited in a workflow's file may have any shape.
 * @param {any} value
 * @returns {value is ElementDescription}
 */
export const isDescription = (value) =>
  typeof value?.role === 'string' &&
  Object.entries(value).every(([key, item]) =>
    key === 'row'
      ? Array.isArray(item) && item.every((text) => typeof text === 'string')
      : key === 'twins' || typeof item === 'string',
  );

/** @type {(wanted: ElementDescription, found: ElementDescription) => Record<string, number>} */
function evidence(wanted, found) {
  const both = ATTRIBUTES.filter((key) => wanted[key] && found[key]);
  const shared = both.filter((key) => wanted[key] === found[key]).length;
  /** @type {(a?: string, b?: string) => boolean} */
  const isSame = (a, b) => !!a && !!b && compareLabels(a, b) >= REWORDED;
  const sides = /** @type {const} */ (['before', 'after']);
  return {
    shared,
    /** Ids are often new, so one that differs says nothing. */
    clashing: both.filter((key) => key !== 'id' && wanted[key] !== found[key]).length,
    name: wanted.name && found.name ? compareLabels(wanted.name, found.name, wanted.section) : DIFFERENT,
    section:
      wanted.section && found.section
        ? compareLabels(wanted.section, found.section)
        : wanted.section === found.section
          ? SAME
          : DIFFERENT,
    neighbours: sides.filter((side) => wanted[side] === found[side] || isSame(wanted[side], found[side])).length,
    anyNeighbour: sides.filter((side) => sides.some((other) => isSame(wanted[side], found[other]))).length,
    /** It stood beside the wanted one, so it is another. */
    wasBeside: sides.filter((side) => wanted[side] && wanted[side] === found.name && found.name !== wanted.name).length,
  };
}

/** @type {(wanted: ElementDescription, found: ElementDescription, signs: Record<string, number>) => boolean} */
function namesAgree(wanted, found, { name, shared, clashing, section, anyNeighbour, wasBeside }) {
  if (wasBeside) return false;
  if (!wanted.name && !found.name) {
    const isBare = !wanted.hint && !found.hint && !clashing;
    return shared > 0 || (!!wanted.hint && wanted.hint === found.hint) || isBare;
  }
  // A control that has gained or lost its label is known by its attributes alone.
  if (!wanted.name || !found.name) return shared > 0 && !clashing;
  if (name === SAME) return true;
  if (clashing && !shared) return false;
  if (name === REWORDED) return shared > 0 || anyNeighbour > 0 || section > DIFFERENT;
  return name === EXTENDED && (shared > 0 || (anyNeighbour > 0 && section > DIFFERENT));
}

/** @type {(wanted: ElementDescription, found: ElementDescription, signs: Record<string, number>, hasSection: boolean) => boolean} */
function placesAgree(wanted, found, { name, shared, clashing, section, neighbours }, hasSection) {
  // Every link to one address does the same.
  if (wanted.href && wanted.href === found.href && !wanted.href.startsWith('#')) return true;
  const [wasInDialog, isInDialog] = [wanted, found].map(({ area = '' }) => area.endsWith('dialog'));
  // One OK button serves every question that a site asks.
  if (wasInDialog && isInDialog) return section > DIFFERENT;
  if (wasInDialog !== isInDialog) return shared > 0 && name === SAME;

  const isInLikeSection = section > DIFFERENT;
  const isThatTwin = !clashing && ((shared > 0 && isInLikeSection) || (neighbours > 0 && section === SAME));
  if (wanted.twins && !isThatTwin) return false;
  if (wanted.row) return true;
  const hasSameRole = wanted.role === found.role;
  if (isInLikeSection) return shared > 0 || !clashing || (neighbours > 0 && hasSameRole);

  const hasSameId = (wanted.id && wanted.id === found.id) || (wanted.testId && wanted.testId === found.testId);
  // Its section is still there, and this one is in another.
  if (hasSection && !hasSameId) return shared > 0 && !wanted.twins;
  const mayBeInPlace = neighbours > 0 || !wanted.section || !found.section;
  return shared > 0 || (name === SAME && !clashing && hasSameRole && mayBeInPlace);
}

/** @type {(wanted: ElementDescription, found: ElementDescription, rowTexts: string[]) => boolean} */
function isInRow({ row = [], href }, found, rowTexts) {
  // An address with no number in it names no record by its position or id, so it outlasts its row's wording.
  if (href && href === found.href && !/^#|\d/.test(href)) return true;
  return row.every((text) => rowTexts.some((other) => other.toLowerCase() === text.toLowerCase()));
}

/**
 * Zero where the candidate means something else.
 * @param {ElementDescription} wanted
 * @param {Candidate} candidate
 * @param {boolean} hasSection
 */
function scoreOf(wanted, { description: found, rowTexts = [] }, hasSection) {
  if (!familyOf(wanted.role).includes(found.role) || (wanted.type === 'password') !== (found.type === 'password'))
    return 0;
  if (!isInRow(wanted, found, rowTexts)) return 0;
  const signs = evidence(wanted, found);
  // A row's own "Delete" is not the one that stood in no row, and plain text is not the button that had its words.
  if (
    (found.row && found.name && !wanted.row) ||
    (found.role !== wanted.role && [found.role, wanted.role].includes('generic'))
  ) {
    if (!signs.shared && signs.neighbours < 2) return 0;
  }
  if (!namesAgree(wanted, found, signs) || !placesAgree(wanted, found, signs, hasSection)) return 0;
  const { name, shared, clashing, section, neighbours } = signs;
  const kind = Number(wanted.role === found.role) * MARGIN + Number(wanted.area === found.area) * MARGIN;
  // A page that had twins tells them apart by their neighbours. A new twin must not lose by those alone.
  const position = neighbours * (wanted.twins || wanted.row ? MARGIN / 2 : MARGIN / 8);
  return 10 + MARGIN * (name + shared - clashing + Math.sign(section)) + kind + position;
}

/**
 * The candidates that the description may mean: one if it is clear, several if they are alike, or none. `isExact` says
 * that the first has the very name.
 * @template {Candidate} T
 * @param {ElementDescription} wanted
 * @param {T[]} candidates
 * @param {boolean} [hasSection] whether the page has the title of the wanted element's section
 */
export function choose(wanted, candidates, hasSection = false) {
  const scored = candidates.map((candidate) => ({ candidate, score: scoreOf(wanted, candidate, hasSection) }));
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const best = ranked.filter(({ score }) => score > ranked[0].score - MARGIN).map(({ candidate }) => candidate);
  const { href, name } = best[0]?.description ?? {};
  const isOneLink = !!href && !href.startsWith('#') && best.every(({ description }) => description.href === href);
  return { chosen: isOneLink ? best.slice(0, 1) : best, isExact: name === wanted.name };
}
