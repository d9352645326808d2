from tossup.evaluation.caching import source_digest


def test_a_source_digest_follows_code_and_data_but_not_comments(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    package = tmp_path / "some_model"
    package.mkdir()

    def digest(code, settings):
        (package / "__init__.py").write_text(code)
        (package / "settings.json").write_text(settings)
        return source_digest.__wrapped__("some_model")

    first = digest("RATE = 1", "{}")
    assert digest("RATE = 1  # a comment", "{}") == first
    assert first not in (digest("RATE = 2", "{}"), digest("RATE = 1", "[]"))
