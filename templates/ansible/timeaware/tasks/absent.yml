- name: Take timeaware out of the agents
  ansible.builtin.include_tasks: run.yml
  vars:
    timeaware_words: "{{ ['uninstall'] + (['--purge'] if timeaware_purge | bool else []) }}"

- name: Remove the package
  ansible.builtin.file:
    path: "{{ timeaware_folder }}/venv"
    state: absent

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
