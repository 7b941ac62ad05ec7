"""Wine 8 lacks CopyFile2, and crashes when shutil calls it. Without it, shutil copies by hand."""

import _winapi

del _winapi.CopyFile2
