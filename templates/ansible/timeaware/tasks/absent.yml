- name: Take timeaware out of the agents
  ansible.builtin.include_tasks: run.yml
  vars:
    timeaware_words: "{{ ['uninstall'] + (['--purge'] if timeaware_purge | bool else []) }}"

- name: Look for hooks that are still installed
  ansible.builtin.find:
    paths: "{{ timeaware_install }}/users"
    patterns: "{{ timeaware_scope }}"
    recurse: true
  register: timeaware_markers
  when: not timeaware_program.stat.exists

- name: Refuse to call that removed
  ansible.builtin.fail:
    msg: >-
      Hooks are installed, but there is no package in {{ timeaware_folder }} to take them out.
      Run the role with timeaware_state present first, or give the timeaware_archive they came from.
  when: timeaware_markers.matched | default(0) > 0

- name: Remove the command's link
  ansible.builtin.file:
    path: "{{ timeaware_link }}"
    state: absent
  when: timeaware_linked.stat.lnk_target | default('') == timeaware_path

- name: List the builds
  ansible.builtin.find:
    paths: "{{ timeaware_folder }}"
    patterns: ["build-????????????", venv]
    file_type: any
  register: timeaware_builds

- name: Remove the package
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ timeaware_builds.files | map(attribute='path') | list }}"

- name: See what is left
  ansible.builtin.find:
    paths: "{{ timeaware_folder }}"
    file_type: any
    hidden: true
  register: timeaware_left

- name: Remove its folder, if that is empty
  ansible.builtin.file:
    path: "{{ timeaware_folder }}"
    state: absent
  when: timeaware_left.matched == 0
