- name: Check the variables
  ansible.builtin.assert:
    that:
      - timeaware_state in ['present', 'absent', 'checked']
      - timeaware_scope in ['user', 'system']
      - timeaware_state != 'present' or (timeaware_git_url ~ timeaware_wheels ~ timeaware_archive) | length > 0
      - not (timeaware_policy and timeaware_policy_file)
      - not timeaware_archive or (timeaware_scope == 'system' and not timeaware_root)
    fail_msg: >-
      Give a source, a state, a scope and one policy as in defaults/main.yml.
      An archive needs system scope and no timeaware_root.
    quiet: true

- name: Look for the package
  ansible.builtin.stat:
    path: "{{ timeaware_path }}"
  register: timeaware_program

- name: Look for the command's link
  ansible.builtin.stat:
    path: "{{ timeaware_link }}"
  register: timeaware_linked
  when: timeaware_link | length > 0

- name: Install, check or remove
  ansible.builtin.include_tasks: "{{ 'archive' if timeaware_archive else timeaware_state }}.yml"
