"""Print each requirement of Evenhand and its extras for users, pinned to the lowest version that it allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["tune"], *extras["cluster"]]:
    name, version = re.fullmatch(r"(.+)>=([0-9.]+)(?:,<.*)?", requirement).groups()
    print(f"{name}=={version}")
