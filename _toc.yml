format: jb-book
root: book/index
parts:
  - caption: The problem
    chapters:
      - file: book/01-accuracy
      - file: book/02-fair-test
  - caption: The remedies
    chapters:
      - file: book/03-random-oversampling
      - file: book/04-smote
      - file: book/05-undersampling
      - file: book/06-enn
      - file: book/07-smoteenn
      - file: book/08-class-weight
      - file: book/09-threshold-tuning
  - caption: Measuring well
    chapters:
      - file: book/10-pipelines
      - file: book/11-roc
      - file: book/12-sql-auc
  - caption: So what should I do?
    chapters:
      - file: book/13-leakage
      - file: book/14-calibration
      - file: book/15-uncertainty
      - file: book/16-verdict
      - file: book/17-your-data
  - caption: For instructors
    chapters:
      - file: book/instructors
      - file: book/authoring
  - caption: Reference
    chapters:
      - file: book/mistakes
      - file: book/running
      - file: book/command
      - file: book/api
      - file: book/method
      - file: book/architecture
      - file: book/benchmarks
      - file: book/glossary
      - file: book/data
      - file: book/bibliography
