// Examples to start from, for each view: `[label, params]`.

import { call } from "./api.js";

const texts = (named) => Object.entries(named).map(([label, text]) => [label, { text }]);
const pairs = (...listed) => listed.map(([a, b]) => [`${a} · ${b}`, { a, b }]);
const plain = (name, ...values) => values.map((value) => [value, { [name]: value }]);

// The tests hold the right links, names and answers for each of these.
const SAMPLE = {
  link: [
    ...texts({
      "Two jaguars":
        "The jaguar hunts capybaras and other mammals in Brazil and Peru.\n" +
        "William Lyons founded the company Jaguar in Coventry, and Tata Motors bought it in 2008.",
      "Mercury the singer":
        "Freddie Mercury was the singer of the band Queen. Mercury died in London in 1991, " +
        "when Kurt Cobain was playing grunge in Seattle.",
      "Java the island":
        "Jakarta, the capital of Indonesia, lies on the island of Java, where coffee and rice " +
        "are grown.",
    }),
    [
      "Someone the wiki lacks",
      {
        text:
          "Mr. Edwin Dalloway was born in London and studied the piano in Vienna. " +
          "He now lives in Paris, where he plays the music of Mozart.",
        layer: "entities",
      },
    ],
  ],
  compare: pairs(
    ["Mercury (planet)", "Galaxy"],
    ["Beethoven", "Mozart"],
    ["a piano concerto", "an opera by Mozart"],
  ),
  article: [
    ["Tiger", { title: "Tiger", precision: "0.9" }],
    ...plain("title", "Peru", "List of planets", "Mercury", "Category:Planets"),
  ],
  search: plain("query", "wild cats", "Russian novels", "moons of Jupiter"),
  ask: plain(
    "question",
    "Where was Mozart born?",
    "What is a quasar?",
    "Why is Mars red?",
    "List the works of Leo Tolstoy",
  ),
};

const ENGLISH_WIKIPEDIA = {
  link: texts({
    Spaceflight:
      "In July 1969 Armstrong and Aldrin landed on the Moon, while Collins circled above them. " +
      "NASA had launched them from Florida, and followed them from Houston.",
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

export async function examplesFor(info, signal) {
  if (info.name === "samplewiki") return SAMPLE;
  if (info.lang === "en" && info.base_url.includes(".wikipedia.org/")) return ENGLISH_WIKIPEDIA;
  return fromTheWiki(signal);
}

/** Numbers are the words that a wiki in any language and on any subject is likely to have. */
async function fromTheWiki(signal) {
  const hits = await call("search", { query: "1 2 3 2000 2010 2020", k: 3 }, signal).catch(
    () => [],
  );
  const titles = hits.map((hit) => hit.id);
  return {
    link: hits.map((hit) => [hit.id, { text: hit.snippet }]),
    compare: pairs(...titles.slice(1).map((title, at) => [titles[at], title])),
    article: plain("title", ...titles),
    search: plain("query", ...titles),
    ask: [],
  };
}
