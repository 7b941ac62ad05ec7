timeaware_state: present # or absent

# Where the package comes from. Give one of these.
timeaware_git_url: "" # such as https://example.com/timeaware.git
timeaware_git_ref: "" # a tag or commit; a new one upgrades the package
timeaware_wheels: "" # a folder on the host with timeaware's wheel and its dependencies'

timeaware_python: python3 # 3.10 or later, with venv
timeaware_hook_python: "" # for the hooks; by default setup chooses

timeaware_scope: user # for the connecting or become_user; or system, as root
timeaware_policy: {} # agents, trust and settings, as in a policy file
timeaware_root: "" # with system scope: build an image under this folder
timeaware_purge: false # when absent: also delete settings, state and backups

timeaware_folder: >-
  {{ '/opt/timeaware' if timeaware_scope == 'system'
     else '~/.local/share/timeaware-manager' }}
