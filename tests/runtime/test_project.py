"""What a project is."""

from tests.support.sandbox import posix_only
from timeaware.runtime.base import project


@posix_only
def test_worktrees_have_their_own_trees_and_one_repository(box):
    box.git("init", "-q")
    box.git("commit", "--allow-empty", "-m", "one")
    box.git("worktree", "add", other := box.folder / "other")
    for tree in box.project, other:
        (tree / "inner").mkdir()
        assert project.working_tree(str(tree / "inner")) == str(tree)
        assert project.repository(str(tree / "inner")) == str(box.project)


def test_outside_git_and_in_a_home_kept_in_git_a_folder_is_its_own_project(box):
    box.write(".git/HEAD", "ref: refs/heads/main")
    for folder in box.project, box.write("notes/a.txt", "").parent:
        assert project.working_tree(str(folder)) == project.repository(str(folder)) == str(folder)
