# present; absent; or checked, which changes nothing and fails a host that has drifted
timeaware_state: present

# Where it comes from. Give one of these.
timeaware_git_url: "" # such as https://example.com/timeaware.git
timeaware_git_ref: "" # a tag or commit; another one upgrades the package, or takes it back
timeaware_wheels: "" # a folder on the host with timeaware's wheel and its dependencies'
timeaware_archive: "" # a file on the host that archive.sh packed; it holds its own policy

timeaware_python: python3 # 3.10 or later, with venv
timeaware_hook_python: "" # for the hooks; by default setup chooses

# user, for the connecting or become_user; or system, as root. By default it is the policy's.
timeaware_scope: "{{ 'system' if timeaware_archive else timeaware_policy_scope }}"
timeaware_policy: {} # agents, prune, locked, settings and the rest, as in a policy file
timeaware_policy_file: "" # or such a file on the controller, as from setup --save-policy
timeaware_root: "" # with system scope: build an image under this folder
timeaware_purge: false # when absent: also delete settings, state and backups

timeaware_folder: >-
  {{ '/opt/timeaware' if timeaware_scope == 'system'
     else '~/.local/share/timeaware-manager' }}
# Puts the command on every user's PATH, unless something else has that name. "" for no link.
timeaware_link: >-
  {{ '/usr/local/bin/timeaware' if timeaware_scope == 'system' and not timeaware_root else '' }}
