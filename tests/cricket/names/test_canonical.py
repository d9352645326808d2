import pytest

from tossup.common.names import fold
from tossup.cricket.names import canonical


@pytest.mark.parametrize(
    ("written", "competition", "today"),
    [
        ("Kings XI Punjab", "Indian Premier League", "Punjab Kings"),
        ("ROYAL CHALLENGERS BANGALORE", None, "Royal Challengers Bengaluru"),
        ("Swaziland", "Internationals", "Eswatini"),
        ("Chittagong Vikings", "Bangladesh Premier League", "Chattogram Royals"),
        ("Galle Newcomers", "Lanka Premier League 2027", "Galle Marvels"),
        ("Warriors", "FairBreak Invitational Tournament", "Warriors (FairBreak)"),
    ],
)
def test_a_renamed_team_takes_todays_name(written, competition, today):
    assert canonical.team(written, competition) == today


@pytest.mark.parametrize("name", ["Deccan Chargers", "Warriors", "Galle Cricket Club", "Brand New XI"])
def test_any_other_team_keeps_its_name(name):
    assert canonical.team(name, "CSA T20 Challenge") == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Feroz Shah Kotla", "Delhi"), ("Arun Jaitley Stadium, Delhi", None)),
        (("M.Chinnaswamy Stadium", "Bangalore"), ("M Chinnaswamy Stadium, Bengaluru", "Bengaluru")),
        (("W.A.C.A. Ground", None), ("Western Australia Cricket Association Ground", "Perth")),
        (("County Ground", "Hove"), ("County Ground, Hove", "Brighton")),
        (("Brand-New Oval", None), ("The brand new oval, Newtown", "Newtown")),
    ],
)
def test_spellings_of_a_ground_share_a_key(one, other):
    assert canonical.ground_key(*one) == canonical.ground_key(*other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("County Ground", "Bristol"), ("County Ground", "Derby")),
        (("County Ground", "Swindon"), ("County Ground", "Exeter")),
        (("National Stadium", "Karachi"), ("National Stadium", "Hamilton")),
        (("Lord's", "London"), ("Lords, St David's Cricket Club Ground", "Bermuda")),
        (("Eden Park", "Auckland"), ("Eden Park Outer Oval", "Auckland")),
    ],
)
def test_grounds_that_share_a_name_stay_apart(one, other):
    assert canonical.ground_key(*one) != canonical.ground_key(*other)


@pytest.mark.parametrize(
    ("event", "name"),
    [
        ("NatWest T20 Blast", "T20 Blast"),
        ("Vitality Blast Women", "T20 Blast"),
        ("The Hundred Men's Competition", "The Hundred"),
        ("Women's Premier League 2026", "Women's Premier League"),
        ("Metro Bank One-Day Cup Men", "One-Day Cup"),
        ("The Marsh Cup", "One-Day Cup (Australia)"),
        ("Women's Island League 2026/27", "Island League"),
        (None, "Other club matches"),
    ],
)
def test_a_competition_has_one_name_across_sponsors_seasons_and_genders(event, name):
    assert canonical.competition(event, international=False) == name


def test_every_international_is_one_competition():
    assert canonical.competition("Asia Cup", international=True) == "Internationals"


@pytest.mark.parametrize(
    ("table", "rename"),
    [
        ("teams", lambda name: canonical.team(name, None)),
        ("grounds", lambda name: canonical.ground(name, None)),
        ("competitions", lambda name: canonical.competition(name, international=False)),
    ],
)
def test_every_listed_name_leads_to_its_own_entry(table, rename):
    for today, names in canonical.spellings(table).items():
        assert {rename(name) for name in names} == {today}


@pytest.mark.parametrize("section", ["teams", "competitions", "womens_competitions", "grounds"])
def test_no_short_form_is_listed_twice(section):
    forms = [fold(form) for forms in canonical.short_forms(section).values() for form in forms]
    assert len(forms) == len(set(forms))
