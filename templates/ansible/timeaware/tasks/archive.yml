# For hosts with no pip. The archive's own script does the work.
- name: Compare the host with the archive
  ansible.builtin.shell: |
    tar -xzOf {{ timeaware_archive | quote }} .{{ timeaware_install }}/archive-v1.list |
      cmp -s - {{ timeaware_install }}/archive-v1.list || { echo "This archive is not installed."; exit 3; }
    sh {{ timeaware_install }}/archive.sh check
  check_mode: false
  register: timeaware_compared
  changed_when: timeaware_state == 'present' and timeaware_compared.rc != 0
  failed_when: timeaware_state == 'checked' and timeaware_compared.rc != 0
  when: timeaware_state != 'absent'

- name: Unpack it
  ansible.builtin.shell: |
    set -e
    script=$(tar -xzOf {{ timeaware_archive | quote }} .{{ timeaware_install }}/archive.sh)
    sh -c "$script" archive.sh unpack {{ timeaware_archive | quote }}
  when: timeaware_compared is changed

- name: Remove it
  ansible.builtin.command:
    argv: [sh, "{{ timeaware_install }}/archive.sh", remove]
    removes: "{{ timeaware_install }}/archive.sh"
  when: timeaware_state == 'absent'
