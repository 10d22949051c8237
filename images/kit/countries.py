"""What follows from the country: whether Wi-Fi knows it, the mains frequency, and the paper size."""

from typing import Literal

from formats.errors import GazeError

# ISO 3166-1.
_CODES = """
AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW BY BZ
CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO
FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE
JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO
MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW
PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM
TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE YT ZA ZM ZW
"""
# Japan is missing: its east has 50 Hz and its west 60.
_SIXTY_HERTZ = """
AG AI AS AW BM BR BS BZ CA CO CR CU DO EC FM GT GU GY HN HT KN KR KY LR MH MP MS MX NI PA PE PF PH PR PW SA SR
SV SX TC TT TW US VE VG VI
"""
_LETTER_PAPER = "BZ CA CL CO CR DO GT MX NI PA PH PR SV US VE"
_MISTAKEN = {"UK": "GB", "EL": "GR"}


def country_code(text: str) -> str:
    code = text.strip().upper()
    if code in _CODES.split():
        return code
    hint = f"use {_MISTAKEN[code]}" if code in _MISTAKEN else "use its two letters, such as GB, FR or US"
    raise GazeError(f"{text!r} is not the code of a country: {hint}.")


def mains_hz(country: str) -> Literal[50, 60]:
    return 60 if country in _SIXTY_HERTZ.split() else 50


def uses_letter_paper(country: str) -> bool:
    return country in _LETTER_PAPER.split()
