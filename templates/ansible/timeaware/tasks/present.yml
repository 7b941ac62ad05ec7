- name: List the wheels
  ansible.builtin.find:
    paths: "{{ timeaware_wheels }}"
    patterns: "timeaware-*.whl"
    get_checksum: true
  register: timeaware_wheel_files
  when: timeaware_wheels | length > 0

- name: Work out the source
  ansible.builtin.set_fact:
    timeaware_source: >-
      {{ ['--no-index', '--find-links', timeaware_wheels, 'timeaware'] if timeaware_wheels
         else ['git+' ~ timeaware_git_url ~ ('@' ~ timeaware_git_ref if timeaware_git_ref else '')] }}

# A hash, since a git URL may hold a token.
- name: Work out what should be installed
  ansible.builtin.set_fact:
    timeaware_wanted: >-
      {{ ['side by side', timeaware_source, timeaware_python,
          timeaware_wheel_files.files | default([]) | map(attribute='checksum') | sort]
         | to_json | hash('sha1') }}

- name: See whether that is what was installed
  ansible.builtin.stat:
    path: "{{ timeaware_folder }}/venv/installed-{{ timeaware_wanted }}"
  register: timeaware_installed

- name: Note that the package will be installed
  ansible.builtin.debug:
    msg: Installing timeaware in {{ timeaware_folder }}
  changed_when: true
  when: not (timeaware_installed.stat.exists and timeaware_program.stat.exists)
  register: timeaware_package

- name: Install the package
  ansible.builtin.include_tasks: package.yml
  vars:
    timeaware_build: "{{ timeaware_folder }}/build-{{ timeaware_wanted[:12] }}"
  when: timeaware_package is changed

- name: See whether the package can be run
  ansible.builtin.stat:
    path: "{{ timeaware_path }}"
  register: timeaware_program

- name: Put the command on the PATH
  ansible.builtin.file:
    path: "{{ timeaware_link }}"
    src: "{{ timeaware_path }}"
    state: link
  when: timeaware_link | length > 0 and timeaware_program.stat.exists and not timeaware_linked.stat.exists

- name: Apply the policy
  ansible.builtin.include_tasks: run.yml
  vars:
    timeaware_words: "{{ timeaware_setup_words }}"

- name: Name the agents that each user must set up
  ansible.builtin.debug:
    msg: "{{ item.id }}: {{ item.next_step }}"
  loop: >-
    {{ (timeaware_plan.stdout | default('{}') | from_json).agents | default([])
       | selectattr('state', 'eq', 'unsupported') | list }}
  loop_control:
    label: "{{ item.id }}"
