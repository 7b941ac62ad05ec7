# venv is a link to the build in use, so its path is the same after every upgrade.
timeaware_path: "{{ timeaware_folder }}/venv/bin/timeaware"
timeaware_flags: >-
  {{ ['--json', '--scope', timeaware_scope] + (['--root', timeaware_root] if timeaware_root else []) }}
timeaware_policy_text: >-
  {{ lookup('ansible.builtin.file', timeaware_policy_file) if timeaware_policy_file
     else lookup('ansible.builtin.template', 'policy.toml.j2') }}
# Ansible cannot parse TOML, and the scope decides where the package goes.
timeaware_scope_line: '(?m)^[\s\ufeff]*["'']?scope["'']?\s*=\s*["'']+\s*(\w+)'
timeaware_policy_scope: >-
  {{ timeaware_policy_text | regex_findall(timeaware_scope_line) | first | default('user') | lower }}
timeaware_setup_words: >-
  {{ ['setup', '--policy', '-'] + (['--python', timeaware_hook_python] if timeaware_hook_python else []) }}
timeaware_install: >-
  {{ timeaware_root ~ '/usr/local/share/timeaware' if timeaware_scope == 'system'
     else '~/.local/share/timeaware' }}
