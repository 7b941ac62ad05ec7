- name: Check the variables
  ansible.builtin.assert:
    that:
      - timeaware_state in ['present', 'absent']
      - timeaware_scope in ['user', 'system']
      - timeaware_state == 'absent' or (timeaware_git_url ~ timeaware_wheels) | length > 0
    fail_msg: Give timeaware_git_url or timeaware_wheels, a state and a scope as in defaults/main.yml.
    quiet: true

- name: Look for the package
  ansible.builtin.stat:
    path: "{{ timeaware_folder }}/venv/bin/timeaware"
  register: timeaware_program

- name: Install or remove
  ansible.builtin.include_tasks: "{{ timeaware_state }}.yml"
