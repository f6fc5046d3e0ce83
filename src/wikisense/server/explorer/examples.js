// Examples to start from, for each view: `[label, params]`.

import { call } from "./api.js";

const texts = (named) => Object.entries(named).map(([label, text]) => [label, { text }]);
const pairs = (...listed) => listed.map(([a, b]) => [`${a} · ${b}`, { a, b }]);
const plain = (name, ...values) => values.map((value) => [value, { [name]: value }]);

const SAMPLE = {
  link: texts({
    "Two jaguars":
      "The jaguar hunts capybaras along the banks of the Amazon, deep in the rainforest of " +
      "Brazil.\nJaguar built the E-Type in Coventry, and Ford later sold the company to Tata Motors.",
    "Mercury the planet":
      "Galileo turned his telescope on Jupiter and Venus, but Mercury stayed too close to the " +
      "Sun for him to study the planet.",
    "Mercury the singer":
      "Mercury sang with Queen in London, years before Cobain formed Nirvana in a town near " +
      "Seattle and made grunge the rock music of the day.",
    "Python and Java":
      "Guido van Rossum wrote Python while James Gosling designed Java at Sun Microsystems. " +
      "Both now run on computers at Amazon and Apple.",
  }),
  compare: pairs(
    ["Mercury (planet)", "Galaxy"],
    ["Beethoven", "Mozart"],
    ["a piano concerto", "an opera by Mozart"],
  ),
  article: ["Jupiter", "Jaguar", "Panthera", "Mercury"].map((title) => [
    title,
    { title, precision: "0.9" },
  ]),
  search: plain("query", "liquid metal", "Russian novels", "moons of Jupiter"),
  ask: plain(
    "question",
    "Where was Mozart born?",
    "Why is Mars red?",
    "List the works of Leo Tolstoy",
  ),
};

const ENGLISH_WIKIPEDIA = {
  link: texts({
    Spaceflight:
      "In July 1969 Armstrong and Aldrin landed on the Moon, while Collins circled above them. " +
      "NASA had learned to fly in space with Mercury and Gemini before it built Apollo.",
    Physics:
      "Einstein left Germany for Princeton in 1933. He spent years arguing with Bohr about " +
      "quantum mechanics, and looking for a theory that would join gravity to electromagnetism.",
    Computing:
      "Apple and Amazon run software written in Java and Python, much of it on servers with Linux.",
  }),
  compare: pairs(
    ["Albert Einstein", "Isaac Newton"],
    ["Chess", "Poker"],
    ["a disease spread by mosquitoes", "fever in the tropics"],
  ),
  article: plain("title", "Albert Einstein", "Moon", "Chess", "Mercury"),
  search: plain(
    "query",
    "disease spread by mosquitoes",
    "speed of light",
    "French Revolution causes",
  ),
  ask: plain(
    "question",
    "Where was Albert Einstein born?",
    "Who was the first person to walk on the Moon?",
    "What is a black hole?",
  ),
};

export async function examplesFor(info) {
  if (info.name === "samplewiki") return SAMPLE;
  if (info.lang === "en" && info.base_url.includes(".wikipedia.org/")) return ENGLISH_WIKIPEDIA;
  return fromTheWiki();
}

/** Numbers are the words that a wiki in any language and on any subject is likely to have. */
async function fromTheWiki() {
  const hits = await call("search", { query: "1 2 3 2000 2010 2020", k: 3 }).catch(() => []);
  const titles = hits.map((hit) => hit.id);
  return {
    link: hits.map((hit) => [hit.id, { text: hit.snippet }]),
    compare: pairs(...titles.slice(1).map((title, at) => [titles[at], title])),
    article: plain("title", ...titles),
    search: plain("query", ...titles),
    ask: [],
  };
}
