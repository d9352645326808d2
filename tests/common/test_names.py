from tossup.common.names import ambiguous, contains, fold, suggestions


def test_case_accents_and_punctuation_do_not_matter():
    assert fold("The CÔTE d\u2019Ivoire & Co.") == fold("cote divoire and co")


def test_a_phrase_is_matched_by_whole_words():
    assert contains("Mumbai Indians", "indians")
    assert not contains("Mumbai Indians", "India")


def test_only_close_names_are_suggested():
    spellings = [("Mumbai Indians", "Mumbai Indians"), ("Kings XI", "Punjab Kings")]
    assert suggestions("Mumbay", spellings) == ["Mumbai Indians"]
    assert suggestions("Kings IX", spellings) == ["Punjab Kings"]
    assert suggestions("Zebra", spellings) == []


def test_a_long_list_of_candidates_is_cut_short():
    assert "h; and 2 more. Pick." in str(ambiguous("team", "x", list("abcdefghij"), "Pick."))
