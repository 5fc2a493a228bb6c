from tests.cli import test_tutorial


def test_the_page_on_forms_does_what_it_says(tmp_path):
    test_tutorial.test_the_page_does_what_it_says("forms.md", tmp_path)
