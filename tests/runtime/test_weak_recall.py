import pytest

from tests.support.agents import newest_message, scripted_agent


@pytest.mark.parametrize(
    ("tier", "message", "is_told"),
    [
        ("weak", "Open the pantry inventory", False),
        ("weak", "What did we do to the pantry inventory?", True),
        ("capable", "Open the pantry inventory", True),
    ],
)
def test_a_weak_model_hears_of_a_similar_episode_only_when_asked(tmp_path, tier, message, is_told):
    with scripted_agent(tmp_path, ["ok"], tier=tier) as agent:
        agent.memory.add("Sorted the pantry inventory by shelf.", "episode")
        agent.run(message)

    assert ("by shelf" in newest_message(agent)) == is_told


@pytest.mark.parametrize(
    ("message", "is_told"),
    [
        ("What was the total of the north in sales.csv?", False),
        ("What did we get as the total of the north in sales.csv?", True),
        ("销售.csv 里北区一共卖了多少", False),
        ("你上次算出销售.csv 里北区一共卖了多少", True),
    ],
)
def test_a_weak_model_is_not_handed_an_old_answer_to_a_question_about_a_file(tmp_path, message, is_told):
    with scripted_agent(tmp_path, ["ok"], tier="weak") as agent:
        agent.memory.add("The total of the north in sales.csv was 1500.", "episode")
        agent.memory.add("销售.csv 里北区一共卖了 1500。", "episode")
        agent.run(message)

    assert ("1500" in newest_message(agent)) == is_told
