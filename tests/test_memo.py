from ontocrawl.memo import Memo, characters


def test_the_work_is_done_once_for_each_key():
    asked = []
    memo = Memo(lambda key: asked.append(key), 1000)
    assert [memo[key] for key in "abab"] == [None] * 4
    assert asked == ["a", "b"]


def test_long_keys_fill_it_sooner_and_the_answers_stay_right():
    memo = Memo("".join, 10_000, characters)
    for length in (1, 3000, 50_000):
        for number in range(200):
            assert memo[str(number), "x" * length] == str(number) + "x" * length
            assert sum(map(characters, memo)) <= 10_000
