import json
import pathlib


def examples_by_class(outcome):
    classes = json.loads(outcome.out)["classes"]
    return {name: scores["examples"] for name, scores in classes.items()}


def write_pairs(*labels):
    rows = [f"A dog runs.,It moves.,{label}\n" for label in labels]
    pathlib.Path("in.csv").write_text("".join(["Text,Claim,Gold\n", *rows]))


def test_evaluate_says_what_it_read_and_how_it_scores_it(run):
    write_pairs("TRUE", "FALSE", "FALSE")
    outcome = run("evaluate", "--input=in.csv", "--json")
    assert examples_by_class(outcome) == {"entailment": 1, "not_entailment": 2}
    assert "hypothesis from 'Claim'" in outcome.err
    assert "'FALSE' as not_entailment. --label_map" in outcome.err


def test_evaluate_asks_for_a_map_and_takes_one(run):
    write_pairs("ok", "bad")
    outcome = run("evaluate", "--input=in.csv")
    assert outcome.status == 1 and "--label_map=yes=entailment," in outcome.err
    flag = "--label_map=ok=entailment,bad=not_entailment"
    outcome = run("evaluate", "--input=in.csv", "--json", flag)
    assert examples_by_class(outcome) == {"entailment": 1, "not_entailment": 1}


def test_predictions_are_not_scored_against_themselves(run):
    pathlib.Path("in.csv").write_text("premise,hypothesis\nA dog.,A cat.\n")
    outcome = run("predict", "--input=in.csv", "--output=o.csv", "--excel")
    assert "premise from 'premise'" in outcome.err
    refusal = run("evaluate", "--input=o.csv").refusal
    assert "predictions" in refusal and "--label_column=label" in refusal
