"""Writes data/languages.jsonl: how wikitext is spelt in each of MediaWiki's languages.

Usage: python -m wikisense.wikitext.generate_languages [FOLDER_OF_MEDIAWIKI]

It needs Debian's packages mediawiki, php-cli, php-intl and php-mbstring. Only names and settings
are taken. The names of countries come from the Unicode CLDR, through PHP's intl.
"""

import itertools
import json
import re
import string
import subprocess
import sys
import unicodedata
from pathlib import Path
from typing import Any

from wikisense.wikitext.rules import shipped
from wikisense.wikitext.state import LETTERS

Facts = dict[str, Any]

# Prints the settings of every language as JSON, without their fallbacks.
_READ_SETTINGS = r"""
[, $root, $letters, $withCountries, $countries] = $argv;
$spaces = 'MEDIA SPECIAL MAIN TALK USER USER_TALK PROJECT PROJECT_TALK FILE FILE_TALK MEDIAWIKI'
    . ' MEDIAWIKI_TALK TEMPLATE TEMPLATE_TALK HELP HELP_TALK CATEGORY CATEGORY_TALK';
foreach (explode(' ', $spaces) as $place => $name) define("NS_$name", $place - 2);
function variables($file) { if (is_file($file)) include $file; return get_defined_vars(); }
function matching($pattern, $count) {
    $fits = fn($code) => preg_match($pattern, mb_chr($code), $m) && ($m[1] ?? '') === mb_chr($code);
    return array_values(array_filter(range(33, $count - 1), $fits));
}
require "$root/includes/languages/data/Names.php";
$functions = variables("$root/extensions/ParserFunctions/ParserFunctions.i18n.magic.php");
foreach (array_keys(MediaWiki\Languages\Data\Names::$names) as $code) {
    $name = ucfirst(strtr($code, '-', '_'));
    $own = variables("$root/languages/messages/Messages$name.php");
    $own['magicWords'] = ($own['magicWords'] ?? []) + ($functions['magicWords'][$code] ?? []);
    if (isset($own['linkTrail'])) $own['linkTrail'] = matching($own['linkTrail'], $letters);
    if (isset($own['linkPrefixCharset']))
        $own['linkPrefixCharset'] = matching("/^([{$own['linkPrefixCharset']}])/u", $letters);
    foreach (in_array($code, explode(' ', $withCountries)) ? explode(' ', $countries) : [] as $c)
        $own['countries'][$c] = Locale::getDisplayRegion("und_$c", $code);
    $all[$code] = $own;
}
echo json_encode($all);
"""
_ISO_COUNTRIES = """
$mappings = ResourceBundle::create('supplementalData', 'ICUDATA', false)['codeMappings'];
$former = ResourceBundle::create('metadata', 'ICUDATA', false)['alias']['territory'];
foreach ($mappings as $row) if (intval($row[1]) < 900 && !$former[$row[0]]) echo $row[2], ' ';
"""
# The largest Wikipedias. Each language's countries take 8 KB.
_WITH_COUNTRIES = """
ar bg ca cs da de el en es et eu fa fi fr he hi hr hu id it ja ko lt ms nb nl pl pt ro ru sk sl sr
sv th tr uk vi zh
"""
# Wikimedia's older codes, and MediaWiki's own.
_OTHER_CODES = {"no": "nb", "als": "gsw", "simple": "en", "nrm": "fr"}
_MONTHS = "january february march april may june july august september october november december"
_IMAGE_FRAMES = ("img_thumbnail", "img_manualthumb", "img_framed")
_DATE_FIELDS = {"Y": "{1}", "n": "{2:day}", "j": "{3:day}", "d": "{3:day}", "m": "{2:day}"}
_DATE_FIELDS |= dict.fromkeys(("F", "xg", "M"), "{2:month}")
_FEW_LETTERS = 200


def main() -> None:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/mediawiki")
    countries = _php(_ISO_COUNTRIES).strip()
    with_countries = " ".join(_WITH_COUNTRIES.split())
    settings = json.loads(_php(_READ_SETTINGS, root, LETTERS, with_countries, countries))
    for code, own in settings.items():
        file = root / "languages" / "i18n" / f"{code}.json"
        own["messages"] = json.loads(file.read_text("utf-8")) if file.exists() else {}
    lines = []
    for code in sorted({*settings, *_OTHER_CODES}):
        chain = [settings[name] for name in _fallbacks(_OTHER_CODES.get(code, code), settings)]
        facts = {"code": code, **_facts(chain, settings["en"])}
        lines.append(json.dumps(facts, ensure_ascii=False, separators=(",", ":")) + "\n")
    out = Path(__file__).parent / "data" / "languages.jsonl"
    out.write_text("".join(lines), "utf-8")
    print(f"Wrote {len(lines)} languages to {out}")


def _php(program: str, *arguments: object) -> str:
    command = ["php", "-r", program, "--", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def _fallbacks(code: str, settings: Facts) -> list[str]:
    """A language, and those whose settings it takes where it has none. English is the last."""
    listed = re.findall(r"[\w-]+", settings[code].get("fallback") or "")
    return [name for name in dict.fromkeys([code, *listed, "en"]) if name in settings]


def _facts(chain: list[Facts], english: Facts) -> Facts:
    """One language's entry. It leaves out the English names, which work everywhere."""

    def setting(name: str) -> Any:
        return next((own[name] for own in chain if name in own), None)

    separators = setting("separatorTransformTable") or {}
    words = {"month": _months(chain, "-gen"), "month_name": _months(chain, "")}
    facts = {
        "trail": _ranges(setting("linkTrail")),
        "prefix": _ranges(setting("linkPrefixCharset")) if setting("linkPrefixExtension") else "",
        "thousands": separators.get(",", ","),
        "decimal": separators.get(".", "."),
        "grouping_digits": setting("minimumGroupingDigits") or 1,
        "date": _date_pattern(chain),
        "namespaces": _namespaces(chain[:-1]),
        "words": words | {"country": _countries(chain[0], english)},
    }
    return facts | _magic_words(chain[:-1], english)


def _ranges(codes: list[int]) -> str:
    """Code points as in "a-zäö". A class of nearly everything is cut down to its letters."""
    if len(codes) > _FEW_LETTERS:
        codes = [code for code in codes if unicodedata.category(chr(code))[0] in "LM"]
    codes = [code for code in codes if chr(code) not in string.punctuation]
    runs = itertools.groupby(enumerate(codes), lambda item: item[1] - item[0])
    spelt = ("".join(chr(code) for _, code in run) for _, run in runs)
    return "".join(run if len(run) < 3 else f"{run[0]}-{run[-1]}" for run in spelt)


def _namespaces(chain: list[Facts]) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {}
    for own in chain:
        pairs = [(name, int(n)) for n, name in (own.get("namespaceNames") or {}).items()]
        pairs += (own.get("namespaceAliases") or {}).items()
        for number, forms in (own.get("namespaceGenderAliases") or {}).items():
            pairs += [(name, int(number)) for name in forms.values()]
        for name, number in pairs:
            spelt = name.replace("_", " ")
            if not isinstance(number, int):  # A slip in MediaWiki's file, where it has no effect.
                continue
            if number and "$1" not in name and spelt not in names.setdefault(number, []):
                names[number].append(spelt)
    return names


def _months(chain: list[Facts], form: str) -> dict[str, str]:
    """By number. The form "-gen" is the one that a date has."""
    months = {}
    for number, month in enumerate(_MONTHS.split(), 1):
        plain = "may_long" if month == "may" else month
        keys = [month + form if form else plain, plain]
        name = next(own["messages"][k] for own in chain for k in keys if k in own["messages"])
        months[f"{number}|0{number}" if number < 10 else str(number)] = name
    return months


def _date_pattern(chain: list[Facts]) -> str:
    """The language's usual date, as a pattern of year, month and day."""
    style = next(own["defaultDateFormat"] for own in chain if "defaultDateFormat" in own)
    formats = (own.get("dateFormats") or {} for own in chain)
    name = f"{style.removesuffix(' or mdy')} date"
    usual = next((each[name] for each in formats if name in each), "j F Y")
    # In Korean, the short names of the months are numbers.
    if next(own["messages"]["jan"] for own in chain if "jan" in own["messages"]).isdigit():
        usual = usual.replace("M", "n")
    usual = re.sub(r"[(（]?\b[Dl]\b[)）]?,?|\u200f", "", usual)  # The day of the week goes.
    pattern = ""
    for token in re.findall(r'"[^"]*"|\\.|x\w\w?|.', usual):
        if token in _DATE_FIELDS:
            pattern += _DATE_FIELDS[token]
        elif token[0] in string.ascii_letters:
            return "{3:day} {2:month} {1}"  # It is of another calendar.
        else:
            pattern += token.strip('"\\')
    return pattern.strip()


def _countries(own: Facts, english: Facts) -> dict[str, str]:
    """By ISO code, and by the codes of sport that the English file pairs with one."""
    names = {code: name for code, name in own.get("countries", {}).items() if len(name) > 1}
    spellings = {code: code for code, name in english["countries"].items() if not name.isupper()}
    for codes in shipped("en")["words"]["country"]:
        spellings |= {code: codes for code in codes.split("|") if code in spellings}
    return {codes: names[code] for code, codes in spellings.items() if code in names}


def _magic_words(chain: list[Facts], english: Facts) -> Facts:
    """Image options and switches in lists, and the local names of functions by their English."""
    lists: dict[str, list[str]] = {}
    functions: dict[str, list[str]] = {}
    for name, (_, *standard) in english["magicWords"].items():
        spellings = (word for own in chain for word in (own["magicWords"] or {}).get(name, [0])[1:])
        local = [word for word in dict.fromkeys(spellings) if word not in standard]
        if name == "redirect":
            lists["redirects"] = local
        elif name.startswith("img_"):
            group = "image_frames" if name in _IMAGE_FRAMES else "image_options"
            lists.setdefault(group, []).extend(w.replace("$1", "").strip("= _") for w in local)
        elif standard[0].startswith("__"):
            group = "hidden_switches" if name == "hiddencat" else "switches"
            lists.setdefault(group, []).extend(word.strip("_＿") for word in local)
        elif local and standard[0].rstrip(":").lower() in _used_functions():
            functions[standard[0].rstrip(":").lower()] = [word.rstrip(":：") for word in local]
    found = {group: list(dict.fromkeys(filter(None, words))) for group, words in lists.items()}
    return {**found, "functions": functions}


def _used_functions() -> set[str]:
    return set(shipped("mediawiki")["translated_functions"].split())


if __name__ == "__main__":
    main()
