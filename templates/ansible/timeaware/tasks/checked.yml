- name: Require the package
  ansible.builtin.fail:
    msg: timeaware is not installed in {{ timeaware_folder }}.
  when: not timeaware_program.stat.exists

- name: Compare the host with the policy
  ansible.builtin.command:
    argv: "{{ [timeaware_path, 'status', '--policy', '-'] + timeaware_flags }}"
    stdin: "{{ timeaware_policy_text }}"
  check_mode: false
  changed_when: false
  register: timeaware_compared
  failed_when: timeaware_compared.rc not in [0, 3]

- name: Keep the result, with the host's build and its drift
  ansible.builtin.set_fact:
    timeaware_status: "{{ timeaware_compared.stdout | from_json }}"

- name: Report the drift
  ansible.builtin.fail:
    msg: "{{ timeaware_status.drift }}"
  when: timeaware_compared.rc == 3
